"""Adds and changes a panel's overlays, by hand or after the script."""

from collections.abc import Sequence
from dataclasses import replace

from storyboarder.board.edits import update
from storyboarder.board.model import Board
from storyboarder.board.overlays import MAX_OVERLAYS, MAX_TEXT, Graphic, GraphicOverlay, Overlay, TextOverlay
from storyboarder.board.panel import Panel
from storyboarder.errors import StoryboarderError
from storyboarder.story.supers import Style, Super

_BLACK = "#000000"
# The height and size of each style. A super stands clear of the captions that playback shows under it.
_STYLES: dict[Style, tuple[float, float]] = {"title": (0.5, 0.12), "super": (0.72, 0.075), "legal": (0.93, 0.032)}
_STEP = 0.13  # How far a new text stands from one that has its place.


def add_text(board: Board, panel_id: str, words: Super) -> Board:
    return update(board, [panel_id], lambda panel: _with_text(_with_room(panel), words, is_automatic=False))


def add_graphic(board: Board, panel_id: str, graphic: Graphic) -> Board:
    """It goes above any text. On a bare frame, a light one gets a black card."""

    def add(panel: Panel) -> Panel:
        frame = _with_room(panel).frame
        card = frame.card or (_BLACK if graphic.is_light and not frame.layers else None)
        added = GraphicOverlay(graphic, y=0.38 if frame.overlays else 0.5)
        return replace(panel, frame=replace(frame, overlays=(*frame.overlays, added), card=card))

    return update(board, [panel_id], add)


def set_overlay(board: Board, panel_id: str, index: int, overlay: Overlay | None) -> Board:
    """None removes it."""
    if isinstance(overlay, TextOverlay):
        overlay = replace(overlay, text=overlay.text[:MAX_TEXT], is_automatic=False)

    def change(panel: Panel) -> Panel:
        old = panel.frame.overlays
        return _with_overlays(panel, [*old[:index], *filter(None, [overlay]), *old[index + 1 :]])

    return update(board, [panel_id], change)


def set_card(board: Board, panel_id: str, colour: str | None) -> Board:
    return update(board, [panel_id], lambda panel: replace(panel, frame=replace(panel.frame, card=colour)))


def follow_supers(panel: Panel, before: Sequence[Super], after: Sequence[Super]) -> Panel:
    """The panel once its script's supers have changed. A text that the user has reworded or removed stays so."""
    gone = [words.text[:MAX_TEXT] for words in before if words not in after]
    come = [words for words in after if words not in before]
    for index, text in enumerate(gone):
        overlays = list(panel.frame.overlays)
        for at, overlay in enumerate(overlays):
            if isinstance(overlay, TextOverlay) and overlay.text == text:
                overlays[at : at + 1] = [replace(overlay, text=new.text[:MAX_TEXT]) for new in come[index : index + 1]]
                panel = _with_overlays(panel, overlays)
                break
    for words in come[len(gone) :]:
        if words.text[:MAX_TEXT] not in panel.frame.texts and len(panel.frame.overlays) < MAX_OVERLAYS:
            panel = _with_text(panel, words, is_automatic=True)
    return panel


def _with_text(panel: Panel, words: Super, is_automatic: bool) -> Panel:
    frame, (usual, size) = panel.frame, _STYLES[words.style]
    heights = (round(usual + step * _STEP, 3) for step in (0, 1, -1, -2, -3))
    y = next((y for y in heights if y < 1 and all(abs(y - other.y) > _STEP / 2 for other in frame.overlays)), usual)
    added = TextOverlay(words.text[:MAX_TEXT], y=y, size=size, is_automatic=is_automatic)
    is_title_card = words.style == "title" and not (frame.overlays or frame.layers)
    card = frame.card or (_BLACK if is_title_card else None)
    return replace(panel, frame=replace(frame, overlays=(*frame.overlays, added), card=card))


def _with_overlays(panel: Panel, overlays: Sequence[Overlay]) -> Panel:
    """The card goes with the last of them."""
    card = panel.frame.card if overlays else None
    return replace(panel, frame=replace(panel.frame, overlays=tuple(overlays), card=card))


def _with_room(panel: Panel) -> Panel:
    if len(panel.frame.overlays) >= MAX_OVERLAYS:
        raise StoryboarderError(f"A frame holds {MAX_OVERLAYS} texts and logos; remove one first.")
    return panel
