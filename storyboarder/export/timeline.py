"""The board as an editor's timeline, beside the numbered frames that it cuts together.

All three formats are written here and not by the OpenTimelineIO library, with which the tests read them back. The
library needs a compiler on several systems, its XML leaves out the frame size, and its XML and EDL take quadratic time.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from storyboarder.export import frames
from storyboarder.export.exporter import frames_beside
from storyboarder.export.job import Job
from storyboarder.export.timing import Cut, cuts, is_drop_frame, timecode
from storyboarder.files import replacing

Json = dict[str, object]

_LONGER_SIDE = 1920
_MOST_EVENTS = 999  # A CMX 3600 list numbers its events with three digits.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Timeline:
    """What each format is written from: the cuts in order, each with the file of its frame."""

    title: str
    rate: Fraction
    size: tuple[int, int]
    clips: list[tuple[Cut, Path]]


def write(job: Job, path: Path) -> None:
    folder, suffix = frames_beside(path).absolute(), path.suffix.lower()
    edit, size = cuts(job.board, job.options.rate), job.frame_size(_LONGER_SIDE, even=True)
    files = [folder / name for name in frames.file_names(len(edit))]
    text = _WRITERS[suffix](Timeline(job.title, job.options.rate, size, list(zip(edit, files, strict=True))))
    if suffix == ".edl" and len(edit) > _MOST_EVENTS:
        job.warnings.append(f"Some editors read only {_MOST_EVENTS} events of an EDL; if yours stops, use the XML.")
    with replacing(path) as temporary:  # The timeline changes only once its frames have.
        temporary.write_bytes(text.encode(errors="replace"))
        frames.write_numbered(job, folder, partial(frames.frame_of, job, size))


def _otio(timeline: Timeline) -> str:
    """OpenTimelineIO's JSON, with every field that version 0.18 of its library writes."""

    def time(frames: int) -> Json:
        return {"OTIO_SCHEMA": "RationalTime.1", "rate": float(timeline.rate), "value": float(frames)}

    def span(length: int) -> Json:
        return {"OTIO_SCHEMA": "TimeRange.1", "duration": time(length), "start_time": time(0)}

    def named(schema: str, name: str, **fields: object) -> Json:
        return {"OTIO_SCHEMA": schema, "metadata": {}, "name": name, **fields}

    def item(schema: str, name: str, **fields: object) -> Json:
        return named(schema, name, source_range=None, effects=[], markers=[], enabled=True, color=None) | fields

    def clip(cut: Cut, file: Path) -> Json:
        entry, whole = cut.entry, span(cut.length)
        about = {"caption": entry.beat.caption, "notes": entry.panel.notes, **entry.panel.details.texts}
        marker = named(
            "Marker.2", _one_line(entry.beat.caption), color="RED", marked_range=span(0), comment=entry.panel.notes
        )
        media = named(
            "ExternalReference.1", "", available_range=whole, available_image_bounds=None, target_url=file.as_uri()
        )
        return item(
            "Clip.2",
            entry.number,
            metadata={"storyboarder": dict(sorted(about.items()))},
            source_range=whole,
            markers=[marker],
            media_references={"DEFAULT_MEDIA": media},
            active_media_reference_key="DEFAULT_MEDIA",
        )

    track = item("Track.1", "Storyboard", children=[clip(cut, file) for cut, file in timeline.clips], kind="Video")
    tracks = item("Stack.1", "tracks", children=[track])
    document = named("Timeline.1", timeline.title, global_start_time=time(0), tracks=tracks)
    return json.dumps(document, indent=2, ensure_ascii=False)


def _xml(timeline: Timeline) -> str:
    """Final Cut Pro 7's XML, which Premiere Pro and Resolve import too."""
    rate = {"timebase": round(timeline.rate), "ntsc": str(timeline.rate.denominator > 1).upper()}
    width, height = timeline.size
    picture = {"rate": rate, "width": width, "height": height, "pixelaspectratio": "square", "fielddominance": "none"}
    counting = "DF" if is_drop_frame(timeline.rate) else "NDF"
    start = {"rate": rate, "string": timecode(0, timeline.rate), "frame": 0, "displayformat": counting}
    root = Element("xmeml", version="4")
    sequence = SubElement(root, "sequence", id="storyboard")
    _add_elements(
        sequence, {"name": timeline.title, "duration": timeline.clips[-1][0].end, "rate": rate, "timecode": start}
    )
    video = SubElement(SubElement(sequence, "media"), "video")
    _add_elements(video, {"format": {"samplecharacteristics": picture}})
    track = SubElement(video, "track")
    for cut, file in timeline.clips:
        entry, clip = cut.entry, SubElement(track, "clipitem", id=f"clip-{file.stem}")
        _add_elements(clip, {"name": entry.number, "enabled": "TRUE", "duration": cut.length, "rate": rate})
        _add_elements(clip, {"start": cut.start, "end": cut.end, "in": 0, "out": cut.length, "stillframe": "TRUE"})
        source = SubElement(clip, "file", id=f"file-{file.stem}")
        _add_elements(source, {"name": file.name, "pathurl": file.as_uri(), "rate": rate, "duration": cut.length})
        _add_elements(source, {"media": {"video": {"samplecharacteristics": picture}}})
        marker = {"name": _one_line(entry.beat.caption), "comment": entry.panel.notes, "in": 0, "out": -1}
        _add_elements(clip, {"marker": marker, "logginginfo": {"description": str(entry.panel.details)}})
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE xmeml>\n{tostring(root, "unicode")}\n'


def _add_elements(parent: Element, children: dict[str, object]) -> None:
    """Add an element for each key. A dictionary becomes nested elements."""
    for tag, value in children.items():
        child = SubElement(parent, tag)
        if isinstance(value, dict):
            _add_elements(child, value)
        else:
            child.text = _NOT_IN_XML.sub(" ", str(value))


def _edl(timeline: Timeline) -> str:
    """CMX 3600. Each frame is a reel of its own, named as its file is."""
    lines = [
        f"TITLE: {timeline.title[:70]}",
        "FCM: DROP FRAME" if is_drop_frame(timeline.rate) else "FCM: NON-DROP FRAME",
    ]
    for cut, file in timeline.clips:
        times = " ".join(timecode(frame, timeline.rate) for frame in (0, cut.length, cut.start, cut.end))
        lines += ["", f"{file.stem}  {file.stem:8} V     C        {times}", f"* FROM CLIP NAME: {file.name}"]
        lines += [f"* FROM CLIP: {' '.join(str(file).splitlines())}", f"* SHOT: {_one_line(cut.entry.number)}"]
    return "\r\n".join([*lines, ""])


def _one_line(text: str) -> str:
    return " ".join(text.split())


_WRITERS: dict[str, Callable[[Timeline], str]] = {".otio": _otio, ".xml": _xml, ".edl": _edl}
