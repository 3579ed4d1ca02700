"""The commands that put the cast in a picture of a real place, and take them out of it."""

from functools import partial

from storyboarder.board.frame import Picture, location_in, picture_in
from storyboarder.directing.hand_edits import relocated
from storyboarder.ui.commands.context import Context
from storyboarder.ui.commands.model import Command, Menu
from storyboarder.ui.controllers.stage_editor import StageEdit


def _back_to_set(context: Context) -> None:
    """For every selected panel, as one step."""
    run, selection = object(), context.document.selection
    for panel in context.board.panels:
        if panel.id in selection and (location := location_in(panel.frame.background)):
            change = partial(relocated, set_name=location.set, aspect=context.board.aspect)
            context.stage_editor.edit(StageEdit("Back to the Set", change, run), panel.id)


MENU = Menu(
    "L&ocation",
    [
        Command(
            "Put the &Cast in This Picture",
            lambda c: c.location_placer.place(c.panel.id),
            "J",
            when=lambda c: isinstance(c.panel.frame.background, Picture),
            scope="pictures",
        ),
        Command(
            "Use This Picture for the &Scene",
            lambda c: c.location_placer.place(c.panel.id, is_for_scene=True),
            "Shift+J",
            when=lambda c: picture_in(c.panel.frame.background),
            scope="pictures",
        ),
        Command("&Back to the Set", _back_to_set, when=lambda c: location_in(c.panel.frame.background)),
    ],
)
