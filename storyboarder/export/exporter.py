"""Writes a board out, in the format that the target's name asks for.

A format is a module with `write(job, path)`. It is imported when it is used, since most bring Qt or FFmpeg.
"""

import importlib
import os
from pathlib import Path

from storyboarder.board import sound_scratch
from storyboarder.board.frame import Picture
from storyboarder.board.model import Board
from storyboarder.errors import StoryboarderError, reason
from storyboarder.export.job import Job
from storyboarder.export.options import Options
from storyboarder.files import check_writable, remove_leftovers
from storyboarder.progress import Report, silent
from storyboarder.storage.media import MediaStore
from storyboarder.storage.wording import panels
from storyboarder.system import qt_failure

_FORMATS = {
    ".sbrd": "board",
    ".pdf": "pdf",
    ".png": "png",
    ".mp4": "mp4",
    ".gif": "gif",
    ".otio": "timeline",
    ".xml": "timeline",
    ".edl": "timeline",
    ".csv": "shot_list",
    ".html": "review",
}
SUFFIXES = tuple(_FORMATS)


def check(target: str) -> None:
    """Raise now what exporting to `target` would raise for a bad name or a missing library."""
    path, kind = Path(target), _format_of(target)
    if kind == "frames":
        _check_folder(path)
    else:
        check_writable(path)
    if kind == "timeline":
        _check_folder(frames_beside(path))
    if kind not in {"board", "shot_list"}:
        try:
            import PySide6.QtGui  # noqa: F401
        except ImportError as error:
            raise qt_failure(window=False, detail=reason(error)) from error


def export(
    board: Board, media: MediaStore, target: str, name: str, options: Options | None = None, report: Report = silent
) -> list[str]:
    """Write `target` whole or not at all. `name` heads a board with no title. Returns warnings.

    Whatever `report` raises cancels the export.
    """
    check(target)
    path, kind = Path(target), _format_of(target)
    job = Job(board, media, title_of(board, name), options or Options(), report)
    if kind != "board" and not board.panels:
        raise StoryboarderError("The board has no panels to export; write a sentence first.")
    if kind in {"mp4", "timeline", "review"} and (numbers := sound_scratch.out_of_date(board)):
        job.warn(f"The scratch read does not say the latest words of {panels(numbers)}; have it read again.")
    if kind != "shot_list":
        _copy_pictures(job)
    if kind == "board":
        from storyboarder.storage.board_file import save_as

        _copy_sketches(job)
        save_as(board, media, path)
    else:
        remove_leftovers(path)
        importlib.import_module(f"{__package__}.{kind}").write(job.for_audience(), path)
    return job.all_warnings()


def title_of(board: Board, name: str) -> str:
    """The title on one line, without the stray bytes that a file's name may have."""
    return " ".join((board.paperwork.title or board.story.title or name).split()).encode(errors="replace").decode()


def frames_beside(timeline: Path) -> Path:
    return timeline.with_name(f"{timeline.stem}-frames")


def _format_of(target: str) -> str:
    kind = "frames" if target.endswith(("/", os.sep)) else _FORMATS.get(Path(target).suffix.lower())
    if kind is None:
        raise StoryboarderError(
            f"Cannot export to {target}; end the name with {', '.join(SUFFIXES)}, or with / for a folder of frames."
        )
    return kind


def _check_folder(path: Path) -> None:
    if os.path.lexists(path) and not path.is_dir():
        raise StoryboarderError(f"{path} is not a folder; choose another name for the frames.")
    check_writable(path / "001.png" if path.is_dir() else path)


def _copy_pictures(job: Job) -> None:
    from storyboarder.library.copies import copy_all, copy_picture

    frames = [panel.frame.background for panel in job.board.panels if isinstance(panel.frame.background, Picture)]
    for picture in job.tracked("Copying pictures", [frame for frame in frames if frame.digest not in job.media]):
        copy_picture(picture, job.media)
    job.warnings.extend(copy_all(job.board, job.media))


def _copy_sketches(job: Job) -> None:
    if job.media.missing(job.board.sketch_copies().keys()):
        from storyboarder.render.sketch_copies import copy_sketch, missing_copies

        for still in job.tracked("Storing locked sketches", list(missing_copies(job.board, job.media))):
            copy_sketch(still, job.board, job.media)
