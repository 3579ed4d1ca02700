"""The views' plates, loaded off the GUI thread."""

import traceback
from collections import OrderedDict
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QPainter

from storyboarder.board.frame import Background
from storyboarder.board.model import Board, Look
from storyboarder.board.panel import Panel
from storyboarder.board.recipes import Recipe
from storyboarder.errors import StageUnavailable, StoryboarderError, reason
from storyboarder.painting.fonts import font
from storyboarder.render.panels import closest_zoom, paint_panel, travelling
from storyboarder.render.plates import Plate, load_plate, plate_key
from storyboarder.storage.media import MediaStore
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.controllers.travel_frames import TravelFrames
from storyboarder.ui.document import Document
from storyboarder.ui.theme import colour

# There are few, so that resizing loads little.
_WIDTHS = (96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096)
_BYTES = 96_000_000  # Playback holds three plates, and there is room for three of the largest besides this.

_Key = tuple[str, int, float, Look]  # The background's `plate_key`, and the rest of `load_plate`'s arguments.


class _Need(IntEnum):
    """Why a plate is wanted. The most pressing comes first."""

    OUTDATED = 0  # The current panel is still showing the frame that it had before.
    EMPTY = 1
    BLURRED = 2
    MINOR = 3  # It is for an alternative, or a larger plate stands in for it.


class _Request(NamedTuple):
    """A plate that a view is waiting for."""

    background: Background
    need: _Need


class FrameCache(QObject):
    """Paints panels for the views from an LRU cache of plates, and loads those that it lacks."""

    loaded = Signal()
    failed = Signal(StoryboarderError)  # Once for each cause, however many frames it spoils.

    def __init__(self, document: Document, parent: QObject):
        super().__init__(parent)
        self._document = document
        self._plates: OrderedDict[_Key, Plate] = OrderedDict()  # A plate is blank if it could not be loaded.
        self._bytes = 0
        self._waiting: dict[_Key, _Request] = {}  # The latest comes last.
        self._is_repainting = False  # A plate has arrived, and no view has painted since.
        self._after_painting = QTimer(self, singleShot=True, interval=0)
        self._after_painting.timeout.connect(self._load_next)
        # The current panel's last plate, and what it was for.
        self._current: tuple[object, Plate | None] = (None, None)
        self._failures: dict[str, str] = {}  # Why a background could not be drawn, by its key.
        self._is_paused = False
        self._draft: Plate | None = None  # While loading is paused, the current panel shows this.
        self._tasks = Tasks(self)
        self._travel = TravelFrames(self)
        self._travel.loaded.connect(self.loaded)
        document.changed.connect(self._waiting.clear)  # The views ask again for what they still want.
        document.replaced.connect(self._board_replaced)

    @property
    def is_loading(self) -> bool:
        return bool(self._tasks.pending or self._waiting) or self._travel.is_loading or self._is_paused

    def paint(
        self,
        painter: QPainter,
        box: QRect,
        panel: Panel,
        empty: str = "",
        moment: float | None = None,
        view: QRectF | None = None,
    ) -> None:
        """Paints what is cached; `loaded` says when there is better. `empty` is the text for a panel with no frame."""
        width = box.width() * painter.device().devicePixelRatio()
        plate = self.plate(panel, width)
        if moment is not None and (recipe := travelling(panel)):
            plate = self._travel.plate(self._document.board, self._document.media, recipe, width, moment) or plate
        if plate is None or plate.image is None:
            painter.fillRect(box, colour("blank"))
            painter.setPen(colour("soft"))
            painter.setFont(font(13))
            background = panel.frame.background
            text = "" if plate is None else self.why_blank(background) if background else empty
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
        if plate:
            paint_panel(painter, QRectF(box), panel, plate, self._document.media, moment, view)

    def paint_still(self, painter: QPainter, box: QRectF, panel: Panel, moment: float) -> None:
        """One moment of a panel that is not playing. A move on the stage is made from its two stills."""
        if plate := self.plate(panel, box.width() * painter.device().devicePixelRatio()):
            paint_panel(painter, box, panel, plate, self._document.media, moment)

    def plate(self, panel: Panel, width: float) -> Plate | None:
        """The best at hand for showing the panel that many pixels wide; None until there is one.

        The current panel goes on showing its last frame until the new one is ready, or a dragged sketch would flicker.
        """
        board = self._document.board
        if self._is_repainting:  # The views are asking again for all that they show. The rest has left the screen.
            self._is_repainting = False
            self._waiting.clear()
        if panel.frame.background is None:
            return Plate.blank(board.aspect)
        if self._draft and panel is self._document.panel:
            return self._draft
        keys = _keys(panel.frame.background, board)
        needed = width * closest_zoom(panel)
        key = next((key for key in keys if key[1] >= needed), keys[-1])
        slot, is_current = (panel.id, board.aspect), panel is self._document.panel
        if plate := self._plates.get(key):
            self._plates.move_to_end(key)
        elif sharpest := next((other for other in reversed(keys) if other in self._plates), None):
            plate = self._plates[sharpest]
            self._request(key, _Request(panel.frame.background, _Need.BLURRED if sharpest[1] < key[1] else _Need.MINOR))
        else:
            plate = self._current[1] if is_current and self._current[0] == slot else None
            need = _Need.OUTDATED if plate else _Need.EMPTY if panel.id else _Need.MINOR
            self._request(key, _Request(panel.frame.background, need))
        if is_current:
            self._current = (slot, plate)
        return plate

    def has_plate(self, panel: Panel) -> bool:
        """Whether its frame has been loaded, at any size."""
        board, background = self._document.board, panel.frame.background
        return background is not None and any(key in self._plates for key in _keys(background, board))

    def pause(self) -> None:
        """Leaves the renderer free for drafts."""
        self._is_paused = True

    def show_draft(self, plate: Plate) -> None:
        """The current panel shows it until `resume`, and after that until it has a better plate."""
        if panel := self._document.panel:
            self._draft, self._current = plate, ((panel.id, plate.aspect), plate)
            self.loaded.emit()

    def resume(self) -> None:
        if self._is_paused:
            self._is_paused, self._draft = False, None
            self._waiting.clear()  # The views ask again, so that the frame just edited does not queue behind others.
            self.loaded.emit()

    def why_blank(self, background: Background) -> str:
        return "Could not be drawn" if plate_key(background) in self._failures else "Offline"

    def forget_missing(self) -> None:
        """Has the pictures that were offline loaded again when they are next painted."""
        if missing := [key for key, plate in self._plates.items() if not plate.image and key[0] not in self._failures]:
            for key in missing:
                del self._plates[key]
            self.loaded.emit()

    def close(self) -> None:
        self._after_painting.stop()
        self._tasks.close()
        self._travel.close()

    def _board_replaced(self) -> None:
        self._failures.clear()
        self.forget_missing()

    def _request(self, key: _Key, request: _Request) -> None:
        earlier = self._waiting.pop(key, request)
        self._waiting[key] = request._replace(need=min(request.need, earlier.need))
        self._after_painting.start()  # By then every view has asked, and the most pressing can be chosen.

    def _order(self, key: _Key) -> tuple[_Need, int]:
        """Small plates come first, to fill the screen soonest. But one would blur the frame that it replaced."""
        need = self._waiting[key].need
        return need, -key[1] if need is _Need.OUTDATED else key[1]

    def _load_next(self) -> None:
        if self._waiting and not (self._tasks.pending or self._is_paused):
            key = min(reversed(self._waiting), key=self._order)
            background = self._waiting.pop(key).background
            work = partial(_load, background, self._document.media, *key[1:])
            self._tasks.run(work, partial(self._store, key), partial(self._fail, key))

    def _fail(self, key: _Key, error: StoryboarderError) -> None:
        is_new = str(error) not in self._failures.values()
        self._failures[key[0]] = str(error)
        self._store(key, Plate.blank(key[2]))
        if is_new:
            self.failed.emit(error)

    def _store(self, key: _Key, plate: Plate) -> None:
        self._waiting.pop(key, None)
        self._plates[key] = plate
        self._bytes += _size(plate)
        budget = _BYTES + 3 * max(map(_size, self._plates.values()))
        while self._bytes > budget:
            self._bytes -= _size(self._plates.popitem(last=False)[1])
        self._is_repainting = True
        self.loaded.emit()
        self._load_next()


def _keys(background: Background, board: Board) -> list[_Key]:
    return [(plate_key(background), width, board.aspect, board.look) for width in _WIDTHS]


def _load(background: Background, media: MediaStore, width: int, aspect: float, look: Look) -> Plate:
    """Only a picture that is out of reach gives a blank plate. Any other failure is raised, with its cause."""
    try:
        plate = load_plate(background, media, width, aspect, look)
    except StageUnavailable as error:
        raise StageUnavailable(f"{error} Until then, Redraft gives flat cartoons.") from error
    except Exception as error:
        if not isinstance(error, StoryboarderError):
            traceback.print_exception(error)
        raise StoryboarderError(
            f"A frame could not be drawn ({reason(error)}); choose another for its panel."
        ) from error
    if plate.image is None and isinstance(background, Recipe):
        raise StoryboarderError(
            "A frame could not be drawn (this version of Storyboarder lacks its setting); update, or choose another."
        )
    return plate


def _size(plate: Plate) -> int:
    return (plate.image.sizeInBytes() if plate.image else 0) + (_size(plate.move.end) if plate.move else 0)
