"""The assistant director's shot list: a CSV that a spreadsheet opens as it is."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from storyboarder.board.frame import Picture, picture_in
from storyboarder.export.job import Job
from storyboarder.export.options import SEPARATORS
from storyboarder.export.timing import cuts, frame_at, timecode
from storyboarder.files import replacing

COLUMNS = (
    *("Shot", "Scene", "Size", "Angle", "Movement", "Lens", "Action", "Dialogue", "Notes"),
    *("Start", "Seconds", "Frames", "Source", "Source file", "Source timecode", "Scene number"),
    *("Embedded timecode", "Client notes", "Revision mark"),
)
# What a spreadsheet would run as a formula, or turn into a date or another number: 1-2, 1.10, 007, 4E2, 24/70.
_MISREAD_BY_SPREADSHEETS = re.compile(
    r"\s*[=+\-@＝＋－＠]|(?![1-9][0-9]{0,10}$)[0-9][0-9.,:/\- ]*(%|[eE][+-]?[0-9]+)?$"
)


def write(job: Job, path: Path) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the system's old code page.
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, delimiter=SEPARATORS[job.options.separator]).writerows([COLUMNS, *rows(job)])


def rows(job: Job) -> Iterator[list[str]]:
    rate = job.options.rate
    point = "," if job.options.separator == "semicolon" else "."  # Where lists take semicolons, numbers take commas.
    for cut in job.tracked("Listing shots", cuts(job.board, rate)):
        beat, panel, background = cut.entry.beat, cut.entry.panel, cut.entry.panel.frame.background
        dialogue = "\n".join(f"{speech.speaker}: {speech.text}" for speech in beat.dialogue)
        words = [cut.entry.number, cut.entry.scene.heading, *panel.details.texts.values(), beat.action, dialogue]
        file, seconds = (picture.path, picture.timecode) if (picture := picture_in(background)) else (None, None)
        yield [
            *map(_as_text, [*words, panel.notes]),
            timecode(cut.start, rate),
            f"{round(cut.entry.duration, 3):g}".replace(".", point),
            str(cut.length),
            _as_text(background.source if background else ""),
            _as_text(file or ""),
            "" if seconds is None else timecode(frame_at(seconds, rate), rate),
            _as_text(scene.number if (scene := job.board.story.scene_of(beat)) else ""),
            (background.embedded_timecode or "") if isinstance(background, Picture) else "",
            _as_text(panel.client_notes),
            change.mark if job.changes and (change := job.changes.by_panel.get(panel.id)) else "",
        ]


def _as_text(cell: str) -> str:
    return f"'{cell}" if _MISREAD_BY_SPREADSHEETS.match(cell) else cell
