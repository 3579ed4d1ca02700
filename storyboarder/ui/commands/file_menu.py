"""The File menu."""

from PySide6.QtGui import QKeySequence

from storyboarder.paths import RESOURCES
from storyboarder.ui.commands.context import has_panels
from storyboarder.ui.commands.model import Command, Menu, Separator, SharedAction

SAMPLE = RESOURCES / "samples" / "the-lantern.txt"
_Keys = QKeySequence.StandardKey


def _export(text: str, family: str, keys: str = "") -> Command:
    return Command(text, lambda c: c.export_commands.ask(family), keys, when=has_panels, id=f"export_{family}")


EXPORTS = (
    _export("Export &PDF…", "pages", "Ctrl+E"),
    _export("Export the Cli&ent's PDF…", "client"),
    _export("Export Revie&w Page…", "review"),
    _export("Export PN&G Sheet…", "sheet", "Ctrl+Shift+E"),
    _export("Export Numbered &Frames…", "frames"),
    _export("Export Animati&c…", "animatic"),
    _export("Export &Timeline…", "timeline"),
    _export("Export Shot &List…", "list"),
)

MENU = Menu(
    "&File",
    [
        Command("&New Board", lambda c: c.file_commands.new(), _Keys.New),
        Command(
            "&Open…",
            lambda c: c.file_commands.ask_open(),
            _Keys.Open,
            id="open",
            icon="folder-open-outline",
            button_text="Open a File…",
        ),
        SharedAction(lambda c: c.file_commands.recent_menu.menuAction()),
        Command("Try the Sa&mple Story", lambda c: c.file_commands.open(SAMPLE, remember_folder=False), id="sample"),
        Separator(),
        Command("&Save", lambda c: c.file_commands.save(), _Keys.Save, id="save", icon="content-save-outline"),
        Command("Save &As…", lambda c: c.file_commands.save_as(), "Ctrl+Shift+S"),
        Command("Earlier &Versions…", lambda c: c.file_commands.drafts.show_versions()),
        Command("&Import New Draft…", lambda c: c.file_commands.drafts.ask_new_draft(), "Ctrl+Shift+I"),
        Separator(),
        *EXPORTS,
        Separator(),
        Command("&Quit", lambda c: c.window.close(), "Ctrl+Q"),
    ],
)
