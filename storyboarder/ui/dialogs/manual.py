"""The manual, read from the Markdown pages that come with the app."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QListWidget, QTextBrowser, QVBoxLayout, QWidget

from storyboarder.paths import MANUAL
from storyboarder.ui.theme import colour

_CONTENTS = re.compile(r"^\| \[.+?\]\(docs/([\w-]+\.md)\)", re.MULTILINE)  # The README's table orders the pages.
_PICTURE_WIDTH = 680  # Pixels.


class Manual(QDialog):
    """A window of its own, with the pages listed beside the one that is open. Searching narrows the list."""

    def __init__(self, parent: QWidget):
        super().__init__(parent)
        self.setWindowTitle("Storyboarder Manual")
        listed = _CONTENTS.findall(_text_of(MANUAL.parent / "README.md"))
        self._files: list[str] = list(dict.fromkeys([*listed, *sorted(page.name for page in MANUAL.glob("*.md"))]))
        self.search, self.pages, self.page = QLineEdit(placeholderText="Search"), QListWidget(), _Page()
        self.pages.addItems([_text_of(MANUAL / file).partition("\n")[0].lstrip("# ") for file in self._files])
        self.pages.setSpacing(2)
        self.page.setOpenLinks(False)
        self.page.document().setDocumentMargin(18)
        side = QVBoxLayout()
        for widget, name in ((self.search, "Search the manual"), (self.pages, "Pages")):
            widget.setAccessibleName(name)
            widget.setFixedWidth(215)
            side.addWidget(widget)
        self.page.setAccessibleName("Page")
        row = QHBoxLayout(self)
        row.addLayout(side)
        row.addWidget(self.page)
        self.resize(QSize(1040, 760).boundedTo(self.screen().availableSize() * 0.9))
        self.pages.currentRowChanged.connect(lambda row: self._show(MANUAL / self._files[row]))
        self.page.anchorClicked.connect(self._follow)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        self.pages.setCurrentRow(0)

    def open_page(self, file: str, anchor: str = "") -> None:
        self.search.clear()
        self.pages.setCurrentRow(self._files.index(file))
        self._show(MANUAL / file)
        self.page.scrollToAnchor(anchor)

    def _show(self, path: Path) -> None:
        self._path = path
        line, raised = colour("line").name(), colour("raised").name()
        self.page.document().setDefaultStyleSheet(
            f"table {{ border-collapse: collapse; margin: 8px 0 }} pre, th {{ background: {raised} }}"
            f"td, th {{ border: 1px solid {line}; padding: 4px 8px; text-align: left }} pre {{ white-space: pre-wrap }}"
        )
        self.page.setHtml(_as_html(_text_of(path)))
        self._find_next()

    def _follow(self, link: QUrl) -> None:
        """A link to a file that is no part of the manual, such as source code, leads nowhere."""
        file = link.path() or self._path.name
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif file in self._files:
            self.open_page(file, link.fragment())

    def _narrow(self, words: str) -> None:
        found = [row for row, file in enumerate(self._files) if words.lower() in _text_of(MANUAL / file).lower()]
        for row in range(len(self._files)):
            self.pages.setRowHidden(row, row not in found)
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        if found and self.pages.currentRow() not in found:
            self.pages.setCurrentRow(found[0])
        else:
            self._find_next()

    def _find_next(self) -> None:
        if (words := self.search.text()) and not self.page.find(words):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(words)


class _Page(QTextBrowser):
    """Finds the manual's pictures, and shrinks them to the page."""

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        image = QImage(str(MANUAL / QUrl(name).path()))
        width = min(image.width(), _PICTURE_WIDTH)
        return image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation) if width else None


@cache
def _text_of(path: Path) -> str:
    return path.read_text("utf-8")


def _as_html(markdown: str) -> str:
    """Each heading gets the anchor that GitHub would give it, since the pages' links are written for that."""

    def anchored(heading: re.Match[str]) -> str:
        words = re.sub(r"<.*?>|&\w+;|[^\w -]", "", heading[2])
        return f'<h{heading[1]}><a name="{words.lower().replace(" ", "-")}">{heading[2]}</a></h{heading[1]}>'

    return re.sub(r"<h(\d)>(.*?)</h\d>", anchored, MarkdownIt().enable("table").render(markdown))
