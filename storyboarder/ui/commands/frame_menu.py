"""The Frame menu: where the current panel's picture comes from, and the tools that work on it."""

from storyboarder.board import edits
from storyboarder.board.frame import Picture
from storyboarder.board.source_info import SOURCES, SourceInfo
from storyboarder.ui.commands import camera_moves, locations
from storyboarder.ui.commands.context import Context, has_panels
from storyboarder.ui.commands.model import Command, Menu, Separator, SharedAction
from storyboarder.ui.viewer.viewer import ToolName


def _source(source: SourceInfo) -> Command:
    return Command(source.command, lambda c: c.document.take_from(source.name))


def _tool(name: ToolName, text: str, keys: str, icon: str) -> Command:
    def select(context: Context) -> None:
        context.workspace.show_grid(False)
        context.panes.viewer.set_tool(name)
        if name in ("crop", "move"):
            context.sketch_editor.pick(None)
            context.stage_editor.pick(None)
            context.workspace.inspector.setCurrentWidget(context.panes.frame)

    return Command(text, select, keys, checked=lambda c: c.panes.viewer.tool_name == name, scope="pictures", icon=icon)


def _add_text(context: Context) -> None:
    context.workspace.show_grid(False)
    context.panes.viewer.overlay_editor.add_text()


def _add_graphic(context: Context) -> None:
    from storyboarder.render.graphic_files import SUFFIXES

    if path := context.file_commands.chooser.file("Choose a Logo or Pack Shot", "Pictures", SUFFIXES):
        context.workspace.show_grid(False)
        context.panes.viewer.set_tool("overlay")
        context.panes.viewer.overlay_editor.add_graphic(path, context.file_commands.operations)


MENU = Menu(
    "F&rame",
    [
        *map(_source, SOURCES),
        Command("From a &File…", lambda c: c.file_commands.ask_picture(), "Ctrl+I"),
        Command(
            "&Clear Frame",
            lambda c: c.frame_placer.choose(c.document.index, None),
            when=lambda c: c.panel.frame.background,
        ),
        SharedAction(lambda c: c.panes.library.scrub),
        Command("&Locked", lambda c: c.document.toggle_lock(), "Ctrl+L", checked=lambda c: c.panel.locked, id="lock"),
        Separator(),
        Command(
            "&More Like This",
            lambda c: c.document.more_like(),
            "L",
            when=lambda c: isinstance(c.document.preview or c.panel.frame.background, Picture),
            scope="pictures",
            id="more_like",
        ),
        Command(
            "Back to the &Words",
            lambda c: c.document.change("Back to the Words", like=None),
            "Shift+L",
            when=lambda c: c.panel.like,
            scope="pictures",
            id="back_to_words",
        ),
        Separator(),
        Menu(
            "&Tool",
            [
                _tool("select", "&Select", "V", "cursor-default-outline"),
                _tool("camera", "&Orbit Camera", "O", "rotate-orbit"),
                _tool("crop", "&Crop", "C", "crop"),
                _tool("move", "Camera &Move", "M", "video-outline"),
                _tool("arrow", "&Arrow", "A", "arrow-top-right"),
                _tool("pen", "&Pen", "P", "pencil-outline"),
                _tool("eraser", "&Eraser", "E", "eraser"),
                _tool("overlay", "&Text and Logos", "T", "format-text"),
            ],
            id="tools",
        ),
        Command("Add Te&xt", _add_text, "Ctrl+Shift+T", id="add_text"),
        Command("Add a Logo or Pac&k Shot…", _add_graphic, "Ctrl+Shift+G", id="add_graphic"),
        camera_moves.MENU,
        locations.MENU,
        Command(
            "Fl&ip",
            lambda c: c.document.work_on("Flip", flipped=not c.panel.flipped),
            "H",
            checked=lambda c: c.panel.flipped,
            scope="pictures",
            id="flip",
            icon="flip-horizontal",
        ),
        Command(
            "&Reset Crop",
            lambda c: c.document.change("Reset Crop", framing=None),
            "0",
            when=lambda c: c.panel.framing,
            scope="pictures",
            id="reset_crop",
            icon="restore",
        ),
        Command(
            "Clear &Drawing",
            lambda c: c.document.attempt("Clear Drawing", edits.clear_layers, c.document.selection),
            when=lambda c: c.panel.frame.layers or c.panel.frame.arrows,
        ),
    ],
    when=has_panels,
    id="frame",
)
