"""Final Cut Pro 7's XML, which Premiere Pro and Resolve import too."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from storyboarder.audio.samples import RATE
from storyboarder.export.editing import fcp_effects
from storyboarder.export.editing.fcp_effects import Tree
from storyboarder.export.editing.sequence import Sequence, one_line
from storyboarder.export.editing.sounds import SoundCut, SoundTrack
from storyboarder.export.editing.stills import ShotFiles
from storyboarder.export.timing import Cut, handle_length, is_drop_frame, timecode

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_IN_TRANSITION = -1  # A clip's start or end, where a transition gives it instead.
_SAMPLES = {"samplecharacteristics": {"depth": 16, "samplerate": RATE}}


def text_of(sequence: Sequence, warnings: list[str]) -> str:
    root = Element("xmeml", version="4")
    _Writer(sequence).add_sequence(root)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE xmeml>\n{tostring(root, "unicode")}\n'


class _Writer:
    """Adds a sequence's elements."""

    def __init__(self, sequence: Sequence):
        self._sequence, self._handle = sequence, handle_length(sequence.rate)
        self._rate = {"timebase": round(sequence.rate), "ntsc": str(sequence.rate.denominator > 1).upper()}
        width, height = sequence.size
        shape = {"width": width, "height": height, "pixelaspectratio": "square", "fielddominance": "none"}
        self._picture = {"samplecharacteristics": {"rate": self._rate, **shape}}
        self._sound_ids: dict[Path, str] = {}

    def add_sequence(self, root: Element) -> None:
        sequence, rate = self._sequence, self._rate
        counting = "DF" if is_drop_frame(sequence.rate) else "NDF"
        start = {"rate": rate, "string": timecode(0, sequence.rate), "frame": 0, "displayformat": counting}
        element = SubElement(root, "sequence", id="storyboard")
        _add(element, {"name": sequence.title, "duration": sequence.shots[-1].cut.end, "rate": rate, "timecode": start})
        media = SubElement(element, "media")
        video = SubElement(media, "video")
        _add(video, {"format": self._picture})
        self._add_picture(SubElement(video, "track"))
        if any(shot.titles for shot in sequence.shots):
            self._add_titles(SubElement(video, "track"))
        if sequence.sound:
            audio = SubElement(media, "audio")
            _add(audio, {"numOutputChannels": 2, "format": _SAMPLES})
            for track in sequence.sound:
                self._add_sound(audio, track)

    def _add_picture(self, track: Element) -> None:
        shots = self._sequence.shots
        for shot in shots:
            cut = shot.cut
            head, tail = _reaches(cut)
            if head and shot is shots[0]:
                self._add_transition(track, cut.start, cut.start + head, "start-black")
            elif cut.head:
                self._add_transition(track, cut.start - head, cut.start + head, "center", cut.head.style == "fade")
            # A clip runs on under the whole of a transition that is centred on its cut.
            clip = self._add_clip(
                track, cut, shot.move or shot.still, head * (shot is not shots[0]), tail * (shot is not shots[-1])
            )
            self._describe(clip, shot)
            if tail and shot is shots[-1]:
                self._add_transition(track, cut.end - tail, cut.end, "end-black")

    def _describe(self, clip: Element, shot: ShotFiles) -> None:
        entry = shot.cut.entry
        marker = {"name": one_line(entry.beat.caption), "comment": entry.panel.notes, "in": self._handle, "out": -1}
        _add(clip, {"marker": marker, "logginginfo": {"description": str(entry.panel.details)}})
        if shot.keyframes:
            _add(clip, {"filter": fcp_effects.motion(shot.keyframes, self._handle)})

    def _add_titles(self, track: Element) -> None:
        """A title comes and goes within its own shot's part of a transition."""
        for shot in self._sequence.shots:
            if shot.titles:
                cut, (head, tail) = shot.cut, _reaches(shot.cut)
                if head:
                    self._add_transition(track, cut.start, cut.start + head, "start-black")
                _add(self._add_clip(track, cut, shot.titles, 0, 0), {"alphatype": "straight"})
                if tail:
                    self._add_transition(track, cut.end - tail, cut.end, "end-black")

    def _add_clip(self, track: Element, cut: Cut, file: Path, before: int, after: int) -> Element:
        """`before` and `after` are how much of its handles it uses."""
        clip, whole = SubElement(track, "clipitem", id=f"clip-{file.stem}"), cut.length + 2 * self._handle
        _add(clip, {"name": cut.entry.number, "enabled": "TRUE", "duration": whole, "rate": self._rate})
        _add(clip, {"start": _IN_TRANSITION if cut.head else cut.start, "end": _IN_TRANSITION if cut.tail else cut.end})
        _add(clip, {"in": self._handle - before, "out": self._handle + cut.length + after})
        _add(clip, {"stillframe": str(file.suffix == ".png").upper()})
        _add(SubElement(clip, "file", id=f"file-{file.stem}"), self._file(file, whole, {"video": self._picture}))
        return clip

    def _add_transition(self, track: Element, start: int, end: int, alignment: str, is_dip: bool = False) -> None:
        item = {"start": start, "end": end, "alignment": alignment, "rate": self._rate}
        _add(track, {"transitionitem": item | {"effect": fcp_effects.dissolve(is_dip)}})

    def _add_sound(self, audio: Element, track: SoundTrack) -> None:
        """The format's tracks have one channel each. Premiere Pro's attributes tell it to join two again."""
        channels = max(cut.file.channels for cut in track.cuts)
        kind = "Stereo" if channels == 2 else "Mono"
        for channel in range(channels):
            joining = {"currentExplodedTrackIndex": str(channel), "totalExplodedTrackCount": str(channels)}
            element = SubElement(audio, "track", {**joining, "premiereTrackType": kind, "MZ.TrackName": track.name})
            for number, cut in enumerate(track.cuts):
                name = f"{track.name}-{number + 1}-{channel + 1}".lower().replace(" ", "-")
                clip = SubElement(element, "clipitem", id=name, premiereChannelType=kind.lower())
                self._fill_sound_clip(clip, cut, min(channel + 1, cut.file.channels))
            _add(element, {"outputchannelindex": channel + 1} if channels == 2 else {})

    def _fill_sound_clip(self, clip: Element, cut: SoundCut, channel: int) -> None:
        _add(clip, {"name": cut.clip.name, "enabled": "TRUE", "duration": cut.source_length, "rate": self._rate})
        _add(clip, {"start": cut.start, "end": cut.start + cut.length})
        _add(clip, {"in": cut.source_start, "out": cut.source_start + cut.length})
        path, known = cut.file.path, self._sound_ids
        is_new = path not in known  # A file is described once, and after that only named.
        file = SubElement(clip, "file", id=known.setdefault(path, f"file-sound-{len(known) + 1}"))
        if is_new:
            _add(file, self._file(path, cut.source_length, {"audio": _SAMPLES | {"channelcount": cut.file.channels}}))
        _add(clip, {"sourcetrack": {"mediatype": "audio", "trackindex": channel}})
        _add(clip, {"filter": fcp_effects.levels(cut)})

    def _file(self, path: Path, length: int, media: Tree) -> Tree:
        return {"name": path.name, "pathurl": path.as_uri(), "rate": self._rate, "duration": length, "media": media}


def _reaches(cut: Cut) -> tuple[int, int]:
    return round(cut.head.length) if cut.head else 0, round(cut.tail.length) if cut.tail else 0


def _add(parent: Element, children: Tree) -> None:
    """Adds an element for each key, or for each item of its list. A dictionary becomes nested elements."""
    for tag, values in children.items():
        for value in values if isinstance(values, list) else [values]:
            child = SubElement(parent, tag)
            if isinstance(value, dict):
                _add(child, value)
            else:
                child.text = _NOT_IN_XML.sub(" ", str(value))
