"""The editor's stills: clean of boxes, captions and watermarks, and named for their shots and not their places."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from storyboarder.board.model import Entry
from storyboarder.board.panel import Panel
from storyboarder.export.editing.moves import write_move
from storyboarder.export.frames import file_names
from storyboarder.export.job import Job
from storyboarder.export.lettering import warn_of_missing_fonts
from storyboarder.export.plates import export_plate
from storyboarder.export.still_folder import Movie, Still, write_stills
from storyboarder.export.timing import Cut
from storyboarder.painting.pixels import SMOOTH
from storyboarder.render.captions import paint_caption
from storyboarder.render.overlays import paint_overlays
from storyboarder.render.panels import paint_panel, travelling, view_of
from storyboarder.render.plates import Plate

_FOLDER = "shots"
_EASING_STEPS = 12  # Straight lines between this many keyframes stay within 1% of an eased move.


class Keyframe(NamedTuple):
    """How the still of a whole move lies in the frame, some frames into the shot."""

    frame: int
    scale: float  # At 1 it just fills the frame.
    x: float  # Its centre, right of the frame's and below it, in the frame's widths and heights.
    y: float


@dataclass
class ShotFiles:
    """One cut, and the stills that are written for it. All are of the timeline's size."""

    cut: Cut
    numbered: Path  # As 001.png, by its place on the board.
    still: Path  # The same picture: the shot's first frame.
    move: Path | None = None  # All that a move between two crops passes over, or a movie of one on the 3-D stage.
    titles: Path | None = None  # Over the former, the shot's overlays alone, since they do not move with it.
    keyframes: list[Keyframe] = field(default_factory=list)


def write_shots(job: Job, folder: Path, edit: list[Cut], size: tuple[int, int], with_movies: bool) -> list[ShotFiles]:
    shots, stills, movies = [], [], []
    for cut, number in zip(edit, file_names(len(edit)), strict=True):
        panel = cut.entry.panel
        # An id may come from a stranger's file, so it is never put in a path as it is.
        stem = f"{_FOLDER}/shot-{hashlib.sha256(panel.id.encode(errors='replace')).hexdigest()[:12]}"
        shots.append(shot := ShotFiles(cut, folder / number, folder / f"{stem}.png"))
        stills.append(Still((number, f"{stem}.png"), partial(first_frame, job, size, cut.entry)))
        if panel.end_framing and panel.frame.background:
            shot.move = folder / (name := f"{stem}-move.png")
            stills.append(Still((name,), partial(_whole_move, job, size, shot)))
        if shot.move and panel.frame.overlays:
            shot.titles = folder / (name := f"{stem}-titles.png")
            stills.append(Still((name,), partial(_titles, job, size, panel)))
        if with_movies and travelling(panel):
            shot.move = folder / (name := f"{stem}-move.mp4")
            movies.append(Movie(name, partial(write_move, job, size, cut)))
    blank = (cut.entry.beat.caption for cut in edit if cut.entry.panel.frame.is_empty)
    warn_of_missing_fonts(job, [*blank, *(text for cut in edit for text in cut.entry.panel.frame.texts)])
    write_stills(job, folder, stills, movies if with_movies else None)
    return shots


def first_frame(job: Job, size: tuple[int, int], entry: Entry) -> QImage:
    """A panel with nothing to show has its words, as in the animatic."""
    image, plate = _black(size), export_plate(job, entry.panel, size[0])
    with QPainter(image) as painter:
        paint_panel(painter, QRectF(image.rect()), entry.panel, plate, job.media, moment=0)
        if entry.panel.frame.is_empty:
            paint_caption(painter, QRectF(image.rect()), entry)
    return image


def _whole_move(job: Job, size: tuple[int, int], shot: ShotFiles) -> QImage:
    """This also sets the shot's keyframes, since they need the plate too."""
    panel = shot.cut.entry.panel
    image, plate = _black(size), export_plate(job, panel, size[0])
    bare = replace(panel, frame=replace(panel.frame, overlays=()))
    with QPainter(image) as painter:
        paint_panel(painter, QRectF(image.rect()), bare, plate, job.media, moment=0, view=view_of(panel, plate))
    shot.keyframes = _keyframes(panel, plate, shot.cut.length)
    return image


def _keyframes(panel: Panel, plate: Plate, length: int) -> list[Keyframe]:
    whole, last, keyframes = view_of(panel, plate), max(1, length - 1), []
    for frame in sorted({round(last * step / _EASING_STEPS) for step in range(_EASING_STEPS + 1)}):
        view = view_of(panel, plate, frame / last)
        offset = whole.center() - view.center()
        x = offset.x() / view.width() * (-1 if panel.flipped else 1)
        keyframes.append(Keyframe(frame, whole.width() / view.width(), x, offset.y() / view.height()))
    return keyframes


def _titles(job: Job, size: tuple[int, int], panel: Panel) -> QImage:
    image = QImage(*size, QImage.Format.Format_ARGB32)
    image.fill("transparent")
    with QPainter(image) as painter:
        painter.setRenderHints(SMOOTH)
        paint_overlays(painter, QRectF(image.rect()), panel.frame, job.media)
    return image


def _black(size: tuple[int, int]) -> QImage:
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill("black")
    return image
