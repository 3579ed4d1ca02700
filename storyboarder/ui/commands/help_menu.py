"""The Help menu."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from storyboarder.errors import StoryboarderError
from storyboarder.ui.commands.context import Context
from storyboarder.ui.commands.model import Command, Menu, Separator
from storyboarder.ui.log import log_folder


def _show_manual(context: Context, page: str | None = None) -> None:
    from storyboarder.ui.dialogs.manual import Manual  # Markdown is not needed at launch.

    manual = context.window.findChild(Manual) or Manual(context.window)
    if page:
        manual.open_page(page)
    manual.show()
    manual.raise_()
    manual.activateWindow()


def _show_logs(context: Context) -> None:
    try:
        folder = log_folder()
    except StoryboarderError as error:
        context.document.refused.emit(error)
        return
    context.file_commands.operations.tell(f"The log is in {folder}.")
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


def _show_about(context: Context) -> None:
    from storyboarder.ui.dialogs.about import AboutDialog

    dialog = AboutDialog(context.window)
    dialog.exec()
    dialog.deleteLater()


MENU = Menu(
    "&Help",
    [
        Command("&Manual", _show_manual, "F1"),
        Command("Keyboard &Shortcuts", lambda c: _show_manual(c, "shortcuts.md"), "Ctrl+/"),
        Separator(),
        Command("Show the &Log", _show_logs),
        Command("&About Storyboarder", _show_about),
    ],
)
