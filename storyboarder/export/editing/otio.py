"""OpenTimelineIO's JSON, with every field that version 0.18 of its library writes."""

import json
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from storyboarder.export.editing.sequence import Sequence, one_line
from storyboarder.export.editing.sounds import SoundTrack
from storyboarder.export.editing.stills import ShotFiles
from storyboarder.export.timing import handle_length

Json = dict[str, object]


def text_of(sequence: Sequence, warnings: list[str]) -> str:
    if not _is_plain(sequence.shots[0].still):
        warnings.append(
            "The timeline's path has #, ? or % in it, so it names its files by file:// addresses, which Resolve may "
            "refuse; for plain paths, export it under a name without those."
        )
    writer = _Writer(sequence)
    picture = _item("Track.1", "Storyboard", children=list(writer.picture()), kind="Video")
    sound = (_item("Track.1", track.name, children=list(writer.sound(track)), kind="Audio") for track in sequence.sound)
    tracks = _item("Stack.1", "tracks", children=[picture, *sound])
    document = _named("Timeline.1", sequence.title, global_start_time=writer.time(0), tracks=tracks)
    return json.dumps(document, indent=2, ensure_ascii=False)


class _Writer:
    """Makes the items of a sequence's tracks."""

    def __init__(self, sequence: Sequence):
        self._sequence = sequence

    def time(self, frames: float) -> Json:
        return {"OTIO_SCHEMA": "RationalTime.1", "rate": float(self._sequence.rate), "value": float(frames)}

    def picture(self) -> Iterator[Json]:
        """The format's one transition is a dissolve, so a fade is a dissolve to or from a gap of no length."""
        for shot in self._sequence.shots:
            head, tail = shot.cut.head, shot.cut.tail
            if head and head.style == "fade":
                yield self._gap(0)
                yield self._dissolve("Fade In", 0, head.length)
            elif head:
                yield self._dissolve("Dissolve", head.length, head.length)
            yield self._shot(shot)
            if tail and tail.style == "fade":
                yield self._dissolve("Fade Out", tail.length, 0)
        if tail:
            yield self._gap(0)

    def sound(self, track: SoundTrack) -> Iterator[Json]:
        position = 0
        for cut in track.cuts:
            if cut.start > position:
                yield self._gap(cut.start - position)
            about = {"fade_in": cut.clip.fade_in, "fade_out": cut.clip.fade_out, "gain": cut.clip.gain}
            yield self._clip(cut.clip.name, cut.file.path, cut.source_start, cut.length, cut.source_length) | _about(
                about
            )
            position = cut.start + cut.length

    def _shot(self, shot: ShotFiles) -> Json:
        entry, length, handle = shot.cut.entry, shot.cut.length, handle_length(self._sequence.rate)
        caption, notes = entry.beat.caption, entry.panel.notes
        marker = _named("Marker.2", one_line(caption), color="RED", marked_range=self._span(handle, 0), comment=notes)
        about = dict(sorted({"caption": caption, "notes": notes, **entry.panel.details.texts}.items()))
        return (
            self._clip(entry.number, shot.still, handle, length, length + 2 * handle)
            | _about(about)
            | {"markers": [marker]}
        )

    def _clip(self, name: str, file: Path, start: int, length: int, whole: int) -> Json:
        address = file.as_posix() if _is_plain(file) else file.as_uri()
        media = _named(
            "ExternalReference.1",
            file.name,
            available_range=self._span(0, whole),
            available_image_bounds=None,
            target_url=address,
        )
        return _item(
            "Clip.2",
            name,
            source_range=self._span(start, length),
            media_references={"DEFAULT_MEDIA": media},
            active_media_reference_key="DEFAULT_MEDIA",
        )

    def _gap(self, length: int) -> Json:
        return _item("Gap.1", "", source_range=self._span(0, length))

    def _dissolve(self, name: str, before: float, after: float) -> Json:
        offsets = {"in_offset": self.time(before), "out_offset": self.time(after)}
        return _named("Transition.1", name, **offsets, transition_type="SMPTE_Dissolve")

    def _span(self, start: int, length: int) -> Json:
        return {"OTIO_SCHEMA": "TimeRange.1", "duration": self.time(length), "start_time": self.time(start)}


def _is_plain(file: Path) -> bool:
    """Resolve wants a plain path, but other programs read it as an address, and must find the same file."""
    path = file.as_posix()
    return "#" not in path and "?" not in path and unquote(path) == path


def _about(facts: object) -> Json:
    return {"metadata": {"storyboarder": facts}}


def _named(schema: str, name: str, **fields: object) -> Json:
    return {"OTIO_SCHEMA": schema, "metadata": {}, "name": name, **fields}


def _item(schema: str, name: str, **fields: object) -> Json:
    return _named(schema, name, source_range=None, effects=[], markers=[], enabled=True, color=None) | fields
