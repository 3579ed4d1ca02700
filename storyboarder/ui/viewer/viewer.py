"""The viewer shows the current panel large. On an empty board it says how to begin."""

from typing import Literal

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from storyboarder.board.frame import Frame
from storyboarder.board.panel import Panel
from storyboarder.board.recipes import StageRecipe
from storyboarder.painting.fonts import font
from storyboarder.painting.pixels import SMOOTH
from storyboarder.render import framing
from storyboarder.render.plates import Plate
from storyboarder.ui.controllers.frame_cache import FrameCache
from storyboarder.ui.controllers.overlay_editor import OverlayEditor
from storyboarder.ui.controllers.player import Player
from storyboarder.ui.controllers.sketch_editor import SketchEditor
from storyboarder.ui.controllers.stage_editor import StageEditor
from storyboarder.ui.document import Document
from storyboarder.ui.theme import colour, label
from storyboarder.ui.viewer.cropping import CameraMove, Crop
from storyboarder.ui.viewer.drawing import Draw, Eraser
from storyboarder.ui.viewer.end_camera import EndCamera
from storyboarder.ui.viewer.handles import Handles
from storyboarder.ui.viewer.orbiting import Orbit
from storyboarder.ui.viewer.overlay_tool import OverlayTool
from storyboarder.ui.viewer.screening import paint_moment
from storyboarder.ui.viewer.stage_handles import StageHandles
from storyboarder.ui.viewer.tool import Canvas, Tool
from storyboarder.ui.views.tile import tag
from storyboarder.ui.widgets.layout import fitted

ToolName = Literal["select", "camera", "crop", "move", "arrow", "pen", "eraser", "overlay"]
_MARGIN, _HINT = 10, 22
_ZOOM_A_NOTCH = 1.1


class Viewer(QWidget):
    """Paints the current panel, and passes the pointer and the keys to the active tool."""

    tool_changed = Signal()

    def __init__(
        self,
        document: Document,
        frame_cache: FrameCache,
        sketch_editor: SketchEditor,
        stage_editor: StageEditor,
        player: Player,
    ):
        super().__init__()
        self.setAccessibleName("Viewer")
        self.setMinimumSize(320, 150)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self._document, self._frame_cache, self._player = document, frame_cache, player
        self._stage_editor, self.stage_handles = stage_editor, StageHandles(document, stage_editor)
        self._end_camera = EndCamera(document, stage_editor)
        self.overlay_editor = OverlayEditor(document, self)
        self._overlay_tool = OverlayTool(document, self.overlay_editor)
        self.tool_name: ToolName = "select"
        self._tools: dict[ToolName, Tool] = {
            "select": Handles(document, sketch_editor),
            "camera": Orbit(document, stage_editor),
            "crop": Crop(document),
            "move": CameraMove(document),
            "arrow": Draw(document, "arrow"),
            "pen": Draw(document, "pen"),
            "eraser": Eraser(document),
            "overlay": self._overlay_tool,
        }
        self._is_drafting = False
        self._dragging_tool: Tool | None = None  # Kept through a drag, which may change what `tool` is.

        self.welcome = QWidget()
        column, self._welcome_buttons = QVBoxLayout(self.welcome), QHBoxLayout()
        centre = Qt.AlignmentFlag.AlignCenter
        column.addWidget(label("Start with a story", "large"), alignment=centre)
        column.addWidget(label("Type on the left, and each sentence gets a frame.", "soft"), alignment=centre)
        column.addSpacing(10)
        column.addLayout(self._welcome_buttons)
        QVBoxLayout(self).addWidget(self.welcome, alignment=centre)

        for signal in (sketch_editor.changed, document.previewed, frame_cache.loaded, player.moved, player.changed):
            signal.connect(self._refresh)
        self.overlay_editor.changed.connect(self._refresh)

    def sizeHint(self) -> QSize:
        return QSize(800, 450)

    def add_welcome_button(self, action: QAction) -> None:
        button = QPushButton(action.iconText())
        button.clicked.connect(action.trigger)
        self._welcome_buttons.addWidget(button)

    def set_drafting(self, is_drafting: bool) -> None:
        if is_drafting != self._is_drafting:
            self._is_drafting = is_drafting
            self.update()

    @property
    def frame_box(self) -> QRect:
        return fitted(self.rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_HINT), self._document.board.aspect)

    @property
    def tool(self) -> Tool:
        """A panel with a camera move has two crops, and the tool for the move sets both."""
        if self.tool_name == "select" and self._stage_editor.is_active:
            return self.stage_handles
        has_move = self._document.panel and self._document.panel.end_framing
        if self.tool_name == "move" and not has_move and self._is_staged:
            return self._end_camera
        return self._tools["move" if self.tool_name == "crop" and has_move else self.tool_name]

    @property
    def _is_staged(self) -> bool:
        return bool(self._document.panel and isinstance(self._document.panel.frame.background, StageRecipe))

    @property
    def plate(self) -> Plate | None:
        panel = self._document.panel
        return self._frame_cache.plate(panel, self.frame_box.width() * self.devicePixelRatio()) if panel else None

    @property
    def canvas(self) -> Canvas | None:
        panel, plate = self._document.panel, self.plate
        return Canvas(panel, plate, self.frame_box, self.tool.view(panel, plate)) if panel and plate else None

    def set_tool(self, tool: ToolName) -> None:
        self.tool_name = tool
        self._player.stop()
        self.setFocus()
        self.tool_changed.emit()
        self.update()

    def plan_move(self, move: framing.StockMove) -> None:
        if (panel := self._document.panel) and (plate := self.plate):
            widest = min(
                panel.framing or plate.home, panel.end_framing or panel.framing or plate.home, key=lambda f: f.zoom
            )
            start, end = framing.plan_move(plate, widest, move, panel.flipped)
            self._document.work_on("Camera Move", framing=start, end_framing=end, shot=panel.shot.with_text(move=move))

    def event(self, event: QEvent) -> bool:
        """Keeps the Delete key for the tool, so that it never deletes the whole panel."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace))
            return event.isAccepted()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._player.moment is not None:
            self._player.stop()
        elif event.button() == Qt.MouseButton.LeftButton and (canvas := self.canvas):
            self._document.show_preview(None)
            if self.tool_name == "select" and self._overlay_tool.index_at(canvas, event.position()) is not None:
                self.set_tool("overlay")
            self._dragging_tool = self.tool
            self._dragging_tool.press(canvas, event.position())
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (canvas := self.canvas) and self._dragging_tool:
            self._dragging_tool.drag(
                canvas, event.position(), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            )
            self.update()
        elif canvas:
            self.setCursor(self.tool.cursor(canvas, event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        tool, self._dragging_tool = self._dragging_tool, None
        if tool and (canvas := self.canvas):
            tool.release(canvas)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (canvas := self.canvas) and event.angleDelta().y() and self._player.moment is None:
            self.tool.zoom(canvas, _ZOOM_A_NOTCH ** (event.angleDelta().y() / 120), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, canvas = event.key(), self.canvas
        shift_held = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if key == Qt.Key.Key_Escape:
            self.stage_handles.location.let_go()
        if self._stage_editor.is_dragging:  # Any other key would change what is being dragged.
            if key == Qt.Key.Key_Escape:
                self._dragging_tool = None
                self._stage_editor.cancel_drag()
        elif key == Qt.Key.Key_Escape:
            self._stage_editor.pick(None)
            self.set_tool("select")
        elif (
            canvas
            and self._player.moment is None
            and (self.tool.shifted_key if shift_held else self.tool.key)(canvas, key)
        ):
            self.update()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_PageUp, Qt.Key.Key_Right, Qt.Key.Key_PageDown):
            self._document.select(self._document.index + (1 if key in (Qt.Key.Key_Right, Qt.Key.Key_PageDown) else -1))
        else:
            event.ignore()

    def _refresh(self) -> None:
        self.welcome.setVisible(self._document.entry is None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        document, box = self._document, self.frame_box
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.fillRect(self.rect(), colour("well"))
            if document.panel is None:
                return
            if document.preview not in (None, document.panel.frame.background) and not self._player.is_playing:
                self._frame_cache.paint(painter, box, Panel("", "", Frame(document.preview)))
                tag(painter, box.topLeft() + QPoint(8, 8), "Preview", colour("scrim", 200))
            elif self._player.moment is not None:
                paint_moment(painter, box, document, self._frame_cache, self._player)
            else:
                self._paint_canvas(painter, document.panel)

    def _paint_canvas(self, painter: QPainter, panel: Panel) -> None:
        canvas, entry = self.canvas, self._document.entry
        is_waiting = self._is_drafting and entry and entry.awaits_frame
        empty = "Looking…" if is_waiting else "No frame. Drop or paste any picture here, or draw one."
        self._frame_cache.paint(painter, self.frame_box, panel, empty, view=canvas.view if canvas else None)
        if canvas:
            above, line = self.rect().adjusted(0, 0, 0, 2 - _HINT), self.rect().adjusted(0, self.height() - _HINT, 0, 0)
            painter.setFont(font(12))
            painter.setPen(colour("soft"))
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, self.tool.hint(canvas))
            painter.setClipRect(above)
            self.tool.paint(painter, canvas)
