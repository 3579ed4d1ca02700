"""The Library menu."""

from storyboarder.ui.commands import device_menu
from storyboarder.ui.commands.model import Command, Menu, Separator
from storyboarder.ui.controllers.model_choice import ask_picture_model

MENU = Menu(
    "&Library",
    [
        Command(
            "&Add Folder…", lambda c: c.file_commands.ask_library_folder(), "Ctrl+Shift+O", id="add_folder", icon="plus"
        ),
        Command("&Search the Library", lambda c: c.workspace.search_library(), "Ctrl+Shift+L"),
        Command("Look for &Changes", lambda c: c.indexer.rescan(), "F5", id="rescan", icon="refresh"),
        Separator(),
        Command("&Picture Model…", lambda c: ask_picture_model(c.indexer, c.scheduler, c.window)),
        Command("Use a &Model Folder…", lambda c: c.file_commands.ask_model_folder()),
        device_menu.MENU,
    ],
)
