"""The pages, for the PDF and its preview. Lengths are tenths of a point.

Text is never clipped. A page with too much first sets it smaller, then takes fewer rows, and only then lets one
row's words run on to the next page.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from storyboarder.export.change_list import ChangeList
from storyboarder.export.cover import paint_cover
from storyboarder.export.grid import ROW_GAP, Grid, best_grid
from storyboarder.export.job import Job
from storyboarder.export.options import PAPERS
from storyboarder.export.page_style import DOT, MARGIN, SOFT, elided
from storyboarder.export.plans import PlanPage, plan_pages
from storyboarder.export.sheet import WORDS, Row, Sheet, Slot, label_height
from storyboarder.painting.fonts import font
from storyboarder.render.text import write
from storyboarder.render.watermark import paint_watermark

UNITS_A_POINT = 10
_TYPE_SIZES = {1: 125, 3: 110, 6: 100, 12: 80}  # By the number of panels on a page.
_LINES = 3  # How many lines of words a frame leaves room for.
# Shares of the type's size and the frame's, tried in turn.
_TIGHTENINGS = ((1, 1), (0.92, 1), (0.84, 1), (0.84, 0.9), (0.84, 0.8))
_FOOTER = 60
_ABOVE_CHANGES = 300


@dataclass(frozen=True)
class Page:
    """Says which rows are on a page. It holds no laid-out text, which for a feature would fill the memory."""

    first: int  # The index of its first entry.
    rows: int
    grid: Grid
    part: int = 0  # Which part it has of a row that runs over several pages.
    changes: ChangeList | None = None  # The last page has them, if they fit.


class Pages:
    """Divides a board into pages, and paints any one of them."""

    def __init__(self, job: Job):
        self._job, options = job, job.options
        sides = [side * UNITS_A_POINT for side in PAPERS[options.paper]]
        self.width, self.height = sides if options.orientation == "portrait" else reversed(sides)
        self.sheet = Sheet(job, self.width, options.fields)
        self._room = self.height - MARGIN - _FOOTER - self.sheet.top
        text = _TYPE_SIZES[options.per_page]
        lines = _LINES if options.fields & WORDS else 0
        under = label_height(text) + text * (0.35 + 1.3 * lines)
        self._grid = best_grid(options.per_page, self.sheet.width, self._room, job.board.aspect, text, under)
        self._last_cut: tuple[int, list[Row]] | None = None  # A row's first entry, and its parts.
        # None stands for the cover.
        self._pages: list[Page | ChangeList | PlanPage | None] = [None] if options.cover else []
        self._pages += (pages := list(self._paginate()))
        if changes := ChangeList.of(job, self.sheet.width):
            if self._end_of(pages[-1]) + _ABOVE_CHANGES + changes.height <= self._room:
                self._pages[-1] = replace(pages[-1], changes=changes)
            else:
                self._pages += changes.parts(self._room)
        if options.plans:
            self._pages += (plans := list(plan_pages(job.board)))
            if not plans:
                job.warnings.append("There are no floor plans, since no panel is a 3-D sketch; draft some as sketches.")

    def __len__(self) -> int:
        return len(self._pages)

    def paint(self, painter: QPainter, index: int) -> list[Slot]:
        """Paints all but the pictures, and returns where they go."""
        page, whole = self._pages[index], QRectF(0, 0, self.width, self.height)
        paint_watermark(painter, whole, self._job.board.paperwork.watermark, is_on_paper=True)
        if page is None:
            slots = paint_cover(painter, self._job, whole.size())
        else:
            self.sheet.paint_heading(painter)
            slots = self._paint_body(painter, page)
            self._paint_footer(painter, index)
        return [slot._replace(page=whole) for slot in slots]

    def _paint_body(self, painter: QPainter, page: Page | ChangeList | PlanPage) -> list[Slot]:
        slots = []
        if isinstance(page, PlanPage):
            page.paint(painter, self._job.board, QRectF(MARGIN, self.sheet.top, self.sheet.width, self._room))
        elif isinstance(page, ChangeList):
            page.paint(painter, self.sheet.top)
        else:
            for row, top in self._placed_rows(page):
                slots += self.sheet.paint_row(painter, row, self.sheet.top + top)
            if page.changes:
                page.changes.paint(painter, self.sheet.top + self._end_of(page) + _ABOVE_CHANGES)
        return slots

    def _paint_footer(self, painter: QPainter, index: int) -> None:
        box, face = QRectF(MARGIN, self.height - MARGIN, self.sheet.width, 130), font(85)
        changes = self._job.changes
        remarks = [
            self._job.board.paperwork.watermark,
            f"Marks show changes since {changes.since.name}" if changes else "",
        ]
        write(painter, box, elided(DOT.join(filter(None, remarks)), face, 0.8 * box.width()), face, SOFT)
        if "page" in self._job.options.fields:
            write(painter, box, f"Page {index + 1} of {len(self)}", face, SOFT, Qt.AlignmentFlag.AlignRight)

    def _placed_rows(self, page: Page) -> list[tuple[Row, float]]:
        rows = [self._part(page)] if page.rows == 1 else self._rows(page)
        return list(zip(rows, self._tops(rows), strict=True))

    def _end_of(self, page: Page) -> float:
        row, top = self._placed_rows(page)[-1]
        return top + row.height

    def _paginate(self) -> Iterator[Page]:
        following = 0
        for index in self._job.tracked("Laying out pages", range(len(self._job.board.entries))):
            if index == following:
                pages = self._pages_from(index)
                following += pages[0].rows * self._grid.columns
                yield from pages

    def _pages_from(self, first: int) -> list[Page]:
        most = min(self._grid.rows, -(-(len(self._job.board.entries) - first) // self._grid.columns))
        fullest = Page(first, 0, self._grid)
        for text, frame in _TIGHTENINGS:
            page = Page(first, most, self._grid.tightened(text, frame))
            rows = self._rows(page)
            fitting = sum(_total_height(rows[:count]) <= self._room for count in range(1, most + 1))
            if fitting == most:
                return [page]
            if fitting > fullest.rows:
                fullest = Page(first, fitting, page.grid)
        if fullest.rows:
            return [fullest]
        return [Page(first, 1, page.grid, part) for part, _ in enumerate(rows[0].parts(self._room))]

    def _rows(self, page: Page) -> list[Row]:
        return [self.sheet.row(page.first + n * page.grid.columns, page.grid, n == 0) for n in range(page.rows)]

    def _part(self, page: Page) -> Row:
        """A row that runs over many pages is set once for them all."""
        if self._last_cut is None or self._last_cut[0] != page.first:
            self._last_cut = page.first, list(self._rows(page)[0].parts(self._room))
        return self._last_cut[1][page.part]

    def _tops(self, rows: list[Row]) -> list[float]:
        """Rows start at the same heights on every page, unless long text pushes one up or down."""
        pitch = (self._room + ROW_GAP) / self._grid.rows
        tops, free = [], 0.0
        for index, row in enumerate(rows):
            tops.append(max(free, min(index * pitch, self._room - _total_height(rows[index:]))))
            free = tops[-1] + row.height + ROW_GAP
        return tops


def _total_height(rows: list[Row]) -> float:
    return sum(row.height + ROW_GAP for row in rows) - ROW_GAP
