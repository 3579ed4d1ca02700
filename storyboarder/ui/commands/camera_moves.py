"""The stock camera moves. On the stage the camera really travels; on any other frame the crop does."""

from functools import partial

from storyboarder.board.recipes import StageRecipe
from storyboarder.directing.reframing import with_move
from storyboarder.render.framing import STOCK_MOVES, StockMove
from storyboarder.render.panels import travelling
from storyboarder.ui.commands.context import Context
from storyboarder.ui.commands.model import Command, Menu, Separator
from storyboarder.ui.controllers.stage_editor import StageEdit
from storyboarder.ui.viewer.cropping import remove_move


def _set_stage_move(context: Context, name: str, words: str) -> None:
    shot, run = context.panel.shot.with_text(move=words), object()
    context.document.work_on(name, run, shot=shot, end_framing=None)
    change = partial(with_move, move=shot.move.value, aspect=context.board.aspect)
    context.stage_editor.edit(StageEdit(name, change, (context.panel.id, run)))


def _stock_move(move: StockMove) -> Command:
    def plan(context: Context) -> None:
        if isinstance(context.panel.frame.background, StageRecipe):
            _set_stage_move(context, "Camera Move", move)
        else:
            context.panes.viewer.plan_move(move)

    return Command(move, plan)


def _remove(context: Context) -> None:
    if travelling(context.panel):
        _set_stage_move(context, "Remove Camera Move", "")
    else:
        remove_move(context.document)


MENU = Menu(
    "C&amera Move",
    [
        *map(_stock_move, STOCK_MOVES),
        Separator(),
        Command("None", _remove, when=lambda c: c.panel.end_framing or travelling(c.panel)),
    ],
    id="moves",
)
