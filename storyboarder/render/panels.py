"""Paints a whole panel. The screen, playback and every export come through `paint_panel`, so they cannot differ.

A `moment` runs from 0 to 1 over the shot, and shows what the camera sees then. Without one, a camera move is shown as
on paper: both of its framings, as boxes on the picture, or as two small frames where neither holds the other.
For a moment of a move on the stage, pass the plate from `load_travel_plate`.
"""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from storyboarder.board.frame import Frame, Picture
from storyboarder.board.model import Board
from storyboarder.board.panel import Panel
from storyboarder.board.recipes import StageRecipe
from storyboarder.painting.pixels import SMOOTH
from storyboarder.render.move_marks import inset_box, paint_boxes, paint_outline, paint_path, paired_boxes
from storyboarder.render.overlays import PAPER, paint_overlays
from storyboarder.render.plates import Plate, StageMove, eased, load_plate
from storyboarder.render.stage.messages import Quality
from storyboarder.render.strokes import paint_stroke
from storyboarder.storage.media import MediaStore

_BARS, _MOUNT = QColor("black"), QColor("#dcdde0")


def render_panel(
    board: Board, panel: Panel, media: MediaStore, width: int, moment: float | None = None, plate: Plate | None = None
) -> QImage:
    """It is white where there is no frame. To paint many moments of one panel, get `plate` once from `plate_for`."""
    image = QImage(width, max(1, round(width / board.aspect)), QImage.Format.Format_RGB32)
    image.fill(PAPER)
    with QPainter(image) as painter:
        paint_panel(painter, QRectF(image.rect()), panel, plate or plate_for(board, panel, media, width), media, moment)
    return image


def plate_for(board: Board, panel: Panel, media: MediaStore, width: int, quality: Quality = "final") -> Plate:
    return load_plate(
        panel.frame.background, media, round(width * closest_zoom(panel)), board.aspect, board.look, quality
    )


def closest_zoom(panel: Panel) -> float:
    background = panel.frame.background
    framing = panel.framing or (background.crop if isinstance(background, Picture) else None)
    zooms = [framing.zoom if framing else 1, *([panel.end_framing.zoom] if panel.end_framing else [])]
    return max(*zooms, 0.5)


def paint_panel(
    painter: QPainter,
    box: QRectF,
    panel: Panel,
    plate: Plate,
    media: MediaStore,
    moment: float | None = None,
    view: QRectF | None = None,
) -> None:
    """`view` is a part of the plate to show instead of the panel's own, as while its move is being set."""
    painter.save()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip if painter.hasClipping() else Qt.ClipOperation.ReplaceClip)
    painter.setRenderHints(SMOOTH)
    if plate.move is None or panel.end_framing:
        to_box = _paint_view(painter, box, panel, plate, view or view_of(panel, plate, moment))
        if panel.end_framing and moment is None:
            paint_boxes(painter, box, *(to_box.mapRect(plate.view(f)) for f in (panel.framing, panel.end_framing)))
    elif moment is None:
        _paint_stage_move(painter, box, panel, plate, plate.move, view)
    else:
        _paint_between_stills(painter, box, panel, plate, plate.move, eased(moment))
    paint_overlays(painter, box, panel.frame, media)
    painter.restore()


def travelling(panel: Panel) -> StageRecipe | None:
    """The panel's recipe, if its camera moves on the stage. A move between two crops takes the place of that."""
    recipe = panel.frame.background
    return recipe if isinstance(recipe, StageRecipe) and recipe.staging.end_camera and not panel.end_framing else None


def view_of(panel: Panel, plate: Plate, moment: float | None = None) -> QRectF:
    """The part of the plate that the panel shows."""
    start = plate.view(panel.framing)
    if panel.end_framing is None:
        return start
    end = plate.view(panel.end_framing)
    if moment is None:
        return widen_to(start.united(end), plate.aspect)
    return _between(start, end, eased(moment))


def widen_to(area: QRectF, aspect: float) -> QRectF:
    """The smallest box of that aspect ratio that contains `area`."""
    width = max(area.width(), area.height() * aspect)
    box = QRectF(0, 0, width, width / aspect)
    box.moveCenter(area.center())
    return box


def plate_transform(view: QRectF, box: QRectF, flipped: bool) -> QTransform:
    """Maps the plate's space to the painter's, so that `view` fills `box`."""
    transform = QTransform.fromTranslate(box.center().x(), box.center().y())
    transform.scale(box.width() / view.width() * (-1 if flipped else 1), box.height() / view.height())
    return transform.translate(-view.center().x(), -view.center().y())


def _paint_view(
    painter: QPainter, box: QRectF, panel: Panel, plate: Plate, view: QRectF, drawn_on: QRectF | None = None
) -> QTransform:
    """`drawn_on` is the part of the plate that the layers were drawn over, if not all. Returns `plate_transform`."""
    to_box = plate_transform(view, box, panel.flipped)
    painter.save()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    if plate.image and not to_box.mapRect(plate.bounds).adjusted(-1, -1, 1, 1).contains(box):
        painter.fillRect(box, _BARS)
    elif (panel.frame.layers or panel.frame.overlays) and not plate.image:
        painter.fillRect(box, QColor(panel.frame.card or PAPER))
    painter.setTransform(to_box, combine=True)
    if plate.image:
        painter.drawImage(plate.bounds, plate.image)
    for arrow in plate.arrows.values():
        paint_stroke(painter, arrow)
    if drawn_on:
        painter.setTransform(plate_transform(plate.bounds, drawn_on, flipped=False), combine=True)
    for stroke in panel.frame.layers:
        paint_stroke(painter, stroke)
    painter.restore()
    return to_box


def _paint_stage_move(
    painter: QPainter, box: QRectF, panel: Panel, plate: Plate, move: StageMove, view: QRectF | None
) -> None:
    """With a `view`, tools are working on the start's picture, so that has to fill the box."""
    crop, undrawn = plate.view(panel.framing), replace(panel, frame=Frame())
    if part := move.end_within_start:
        to_box = _paint_view(painter, box, panel, plate, view or crop)
        paint_boxes(painter, box, to_box.mapRect(crop), to_box.mapRect(_crop_of(part, plate, crop)))
    elif view:
        _paint_view(painter, box, panel, plate, view)
        _paint_view(painter, inset_box(box), undrawn, move.end, crop)
        paint_outline(painter, box, inset_box(box), "B")
    elif part := move.start_within_end:
        to_box = _paint_view(painter, box, panel, move.end, crop, part)
        paint_boxes(painter, box, to_box.mapRect(_crop_of(part, plate, crop)), to_box.mapRect(crop))
    else:
        heading = QPointF(-move.heading.x() if panel.flipped else move.heading.x(), move.heading.y())
        start, end, path = paired_boxes(box, heading)
        painter.fillRect(box, _MOUNT)
        for letter, small, shown, still in (("A", start, panel, plate), ("B", end, undrawn, move.end)):
            _paint_view(painter, small, shown, still, crop)
            paint_outline(painter, box, small, letter)
        paint_path(painter, box, path)


def _paint_between_stills(
    painter: QPainter, box: QRectF, panel: Panel, plate: Plate, move: StageMove, share: float
) -> None:
    """Stands for the frames of a move that have not been drawn, or cannot be."""
    crop = plate.view(panel.framing)
    if part := move.end_within_start:
        _paint_view(painter, box, panel, plate, _between(crop, _crop_of(part, plate, crop), share))
    elif share and (part := move.start_within_end):
        _paint_view(painter, box, panel, move.end, _between(_crop_of(part, plate, crop), crop, share), part)
    else:
        _paint_view(painter, box, panel, plate, crop)
        opacity = painter.opacity()
        painter.setOpacity(opacity * share)
        _paint_view(painter, box, panel, move.end, crop)
        painter.setOpacity(opacity)


def _crop_of(part: QRectF, plate: Plate, crop: QRectF) -> QRectF:
    """The same crop, of a part of the plate that stands for a whole picture."""
    return plate_transform(plate.bounds, part, flipped=False).mapRect(crop)


def _between(start: QRectF, end: QRectF, share: float) -> QRectF:
    return QRectF(
        start.topLeft() + (end.topLeft() - start.topLeft()) * share, start.size() + (end.size() - start.size()) * share
    )
