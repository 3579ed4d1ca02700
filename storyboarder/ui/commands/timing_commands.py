"""The commands that time the board. They stand in the Board and Panel menus."""

from storyboarder.board import fitting, timing_edits
from storyboarder.board.transition import Style
from storyboarder.ui.commands.context import Context, has_panels
from storyboarder.ui.commands.model import Command, Menu, Separator
from storyboarder.ui.dialogs.fit import FitDialog


def _ask_length(context: Context) -> None:
    dialog = FitDialog(context.board, context.window)
    if dialog.exec():
        context.document.attempt("Fit to a Length", fitting.fit, dialog.seconds)
    dialog.deleteLater()


def _toggle(context: Context, edges: list[int], style: Style) -> None:
    context.document.attempt("Transition", timing_edits.toggle_transition, edges, style)


def _into_panel(text: str, style: Style, keys: str) -> Command:
    def toggle(context: Context) -> None:
        selection = context.document.selection
        _toggle(context, [index for index, panel in enumerate(context.board.panels) if panel.id in selection], style)

    def is_used(context: Context) -> bool:
        transition = context.board.transition(context.document.index)
        return transition is not None and transition.style == style

    return Command(text, toggle, keys, checked=is_used, scope="panels")


FIT = Command(
    "F&it to a Length…",
    _ask_length,
    "Ctrl+Shift+F",
    when=has_panels,
    id="fit",
    icon="timer-outline",
    button_text="Fit…",
    tooltip="Fit the board to a length",
)

TRANSITIONS = Menu(
    "&Transition",
    [
        _into_panel("&Dissolve into This Panel", "dissolve", "D"),
        _into_panel("&Fade into This Panel", "fade", "Shift+D"),
        Separator(),
        Command("Fade Up at the Board's &Start", lambda c: _toggle(c, [0], "fade"), checked=lambda c: c.board.fade_in),
        Command(
            "Fade Down at the Board's &End",
            lambda c: _toggle(c, [len(c.board.panels)], "fade"),
            checked=lambda c: c.board.fade_out,
        ),
    ],
)
