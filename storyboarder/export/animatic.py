"""The board as it plays, picture by picture, for the MP4 and the GIF."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from storyboarder.board.model import Entry
from storyboarder.board.recipes import Recipe
from storyboarder.board.transition import Blend
from storyboarder.errors import StoryboarderError
from storyboarder.export.job import Job
from storyboarder.export.lettering import warn_of_missing_fonts, words_on_frames
from storyboarder.export.plates import export_plate
from storyboarder.export.timing import Cut, cuts
from storyboarder.render.captions import caption_pages, paint_caption, spoken_only
from storyboarder.render.panels import closest_zoom, paint_panel, travelling
from storyboarder.render.plates import Plate, load_travel_plate
from storyboarder.render.stage.painter import opengl_driver
from storyboarder.render.watermark import paint_watermark

_PLATE_COST = 3  # Loading a plate takes about as long as painting this many pictures.
_HELD_SECONDS = 4  # A still shot counts as a picture this often, since a long caption keeps changing.
_SOFTWARE_SIDE = 960  # The most pixels on the longer side of a move that the CPU draws. A draft's edges would crawl.


class ShotPainter:
    """Paints one entry at any moment of its duration, loading its plate only once."""

    def __init__(self, job: Job, entry: Entry, size: tuple[int, int]):
        self._entry, self._size, self._box = entry, size, QRectF(0, 0, *size)
        self._job, self._plate = job, export_plate(job, entry.panel, size[0])
        self._travelling = travelling(entry.panel) if self._plate.image else None
        self._latest: tuple[float, QImage] | None = None
        is_undrawn = isinstance(entry.panel.frame.background, Recipe) and not self._plate.image
        is_blank = is_undrawn or entry.panel.frame.is_empty
        self._captioned = spoken_only(entry) if job.options.subtitles and not is_blank else entry
        self._pages = caption_pages(self._box, self._captioned) if is_blank or _is_captioned(job, entry) else 0

    def differs(self, earlier: float, later: float) -> bool:
        first, second = (min(int(moment * self._pages), self._pages - 1) for moment in (earlier, later))
        return _has_move(self._entry) or first != second

    def picture(self, moment: float) -> QImage:
        """Without words or a watermark. The last one is kept, since a transition asks for it again and again."""
        if self._latest is None or self._latest[0] != moment:
            image = QImage(*self._size, QImage.Format.Format_RGB32)
            image.fill("black")
            with QPainter(image) as painter:
                paint_panel(painter, self._box, self._entry.panel, self._plate_at(moment), self._job.media, moment)
            self._latest = moment, image
        return self._latest[1]

    def at(self, moment: float, blend: Blend | None = None, neighbour: QImage | None = None) -> QImage:
        """A dissolve to the `neighbour` goes under the captions, since two of those at once could not be read."""
        image = self.picture(moment).copy()
        with QPainter(image) as painter:
            if blend and neighbour is not None:
                painter.setOpacity(blend.opacity)
                painter.drawImage(0, 0, neighbour)
                painter.setOpacity(1)
            paint_watermark(painter, self._box, self._job.board.paperwork.watermark)
            if self._pages:
                paint_caption(painter, self._box, self._captioned, moment)
            if blend and not blend.neighbour:
                painter.fillRect(self._box, QColor.fromRgbF(0, 0, 0, blend.opacity))
        return image

    def _plate_at(self, moment: float) -> Plate:
        """A move is travelled at one sharpness throughout, since a change would show as a jump."""
        if self._travelling:
            board, panel = self._job.board, self._entry.panel
            width = round(self._size[0] * closest_zoom(panel))
            try:
                if opengl_driver().is_software:
                    width = min(width, round(_SOFTWARE_SIDE * min(1, board.aspect)))
                return load_travel_plate(
                    self._travelling, self._job.media, width, board.aspect, board.look, moment, "final"
                )
            except StoryboarderError as error:
                self._job.note_fault(panel, "The move of panel {} is made from its two stills.", str(error))
                self._travelling = None
        return self._plate


def play(
    job: Job, size: tuple[int, int], rate: Fraction, longest: int, stride: int = 1
) -> Iterator[tuple[QImage, int]]:
    """Yields each picture and how many video frames it lasts: at most `longest`, and in motion about `stride`."""
    captions = (entry.beat.caption for entry in job.board.entries if _is_captioned(job, entry))
    warn_of_missing_fonts(job, [*captions, *words_on_frames(job)])
    edit = cuts(job.board, rate)
    # Progress is counted in pictures, since a held frame takes next to no time.
    held_step = min(longest, round(_HELD_SECONDS * rate))
    steps = [range(0, cut.length, stride if _has_move(cut.entry) else held_step) for cut in edit]
    changes = [_blend_changes(cut, stride) for cut in edit]
    total = sum(map(len, steps)) + sum(map(len, changes)) + _PLATE_COST * len(edit)
    progress = job.tracked("Making the animatic", range(total))

    @lru_cache(maxsize=3)  # Dissolves need a shot's two neighbours.
    def painter_of(index: int) -> ShotPainter:
        return ShotPainter(job, edit[index].entry, size)

    def compose(index: int, frame: int, moment: float) -> QImage:
        """Through a dissolve, the shot before holds its last picture, and the shot after its first."""
        blend, neighbour = edit[index].blend(frame), None
        if blend and blend.neighbour:
            neighbour = painter_of(index + blend.neighbour).picture(1 if blend.neighbour < 0 else 0)
        return painter_of(index).at(moment, blend, neighbour)

    for index, cut in enumerate(edit):
        for _ in range(_PLATE_COST):
            next(progress)
        shot, last = painter_of(index), max(1, cut.length // stride - 1) * stride
        image, shown, held = compose(index, 0, 0), 0.0, 0
        for frame in range(cut.length):
            for _ in range((frame in steps[index]) + (frame in changes[index])):
                next(progress)
            has_moved = 0 < frame <= last and frame % stride == 0 and shot.differs(shown, frame / last)
            is_new = has_moved or (frame > 0 and frame in changes[index])
            if is_new or held == longest:
                yield image, held
                held = 0
            if is_new:
                shown = frame / last if has_moved else shown
                image = compose(index, frame, shown)
            held += 1
        yield image, held


def _blend_changes(cut: Cut, stride: int) -> set[int]:
    """The frames at which its transitions need a new picture. The last of each is one, so a fade ends on black."""
    frames: set[int] = set()
    if cut.head:
        frames |= {*range(0, round(cut.head.length), stride), round(cut.head.length)}
    if cut.tail:
        frames |= {*range(cut.length - round(cut.tail.length), cut.length, stride), cut.length - 1}
    return frames


def _has_move(entry: Entry) -> bool:
    return bool(entry.panel.end_framing or travelling(entry.panel))


def _is_captioned(job: Job, entry: Entry) -> bool:
    """A panel with nothing to show gets its words regardless."""
    return bool(job.options.captions) or job.options.subtitles or entry.panel.frame.is_empty
