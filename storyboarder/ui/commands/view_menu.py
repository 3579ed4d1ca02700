"""The View menu: the strip, the grid or the timeline, playback, and the window's colours."""

from storyboarder.ui import preferences, theme
from storyboarder.ui.commands.context import Context, has_panels
from storyboarder.ui.commands.model import Command, Menu, Separator
from storyboarder.ui.viewer.screening import Screening


def _toggle_play(context: Context) -> None:
    context.workspace.show_grid(False)
    if context.window.focusWidget() is not context.panes.viewer:
        context.workspace.under_viewer.setFocus()  # Space pauses only while a picture has the focus.
    context.player.toggle()


def _play_full_screen(context: Context) -> None:
    Screening(context.document, context.frame_cache, context.player, context.window).showFullScreen()
    context.player.play()


def _scheme(name: str, text: str) -> Command:
    def choose(context: Context) -> None:
        preferences.remember("appearance", name)
        theme.choose(name)

    return Command(text, choose, checked=lambda _: theme.is_chosen(name))


MENU = Menu(
    "&View",
    [
        Command(
            "&Strip",
            lambda c: c.workspace.show_timeline(False),
            "Ctrl+1",
            checked=lambda c: not (c.workspace.is_grid or c.workspace.wants_timeline),
            id="strip",
            icon="filmstrip",
        ),
        Command(
            "&Grid",
            lambda c: c.workspace.show_grid(True),
            "Ctrl+2",
            checked=lambda c: c.workspace.is_grid,
            id="grid",
            icon="view-grid-outline",
        ),
        Command(
            "&Timeline",
            lambda c: c.workspace.show_timeline(True),
            "Ctrl+4",
            checked=lambda c: c.workspace.wants_timeline and not c.workspace.is_grid,
            id="timeline",
            icon="chart-timeline",
        ),
        Command(
            "F&loor Plan",
            lambda c: c.workspace.toggle_plan(),
            "Ctrl+3",
            checked=lambda c: c.workspace.wants_plan,
            id="plan",
            icon="floor-plan",
            tooltip="Show a floor plan beside a 3-D sketch",
        ),
        Command("&Next Pane", lambda c: c.workspace.focus_next_pane(), "F6"),
        Separator(),
        Command(
            "&Play",
            _toggle_play,
            "Space",
            when=has_panels,
            scope="pictures",
            id="play",
            current_text=lambda c: "&Pause" if c.player.is_playing else "&Play",
            current_icon=lambda c: "pause" if c.player.is_playing else "play",
        ),
        Command("Play &Full Screen", _play_full_screen, "F11", when=has_panels, id="full_screen", icon="fullscreen"),
        Command(
            "&Captions in Playback", lambda c: c.player.toggle_captions(), checked=lambda c: c.player.shows_captions
        ),
        Separator(),
        Menu("&Appearance", [_scheme(name, text) for name, text in theme.SCHEMES.items()]),
    ],
)
