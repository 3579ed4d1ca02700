"""Quiet greys and one accent, so that the pictures come first."""

import functools
import html
from collections.abc import Iterator
from contextlib import contextmanager
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QLabel

from storyboarder.painting.fonts import font
from storyboarder.paths import RESOURCES
from storyboarder.ui.glyph_icon import glyph_icon

SCHEMES = {"dark": "&Dark", "light": "&Light", "system": "As the &System"}

_COLOURS = {  # Each has a value for the dark scheme and one for the light.
    "well": ("#141516", "#e4e5e8"),
    "field": ("#1b1c1e", "#ffffff"),
    "blank": ("#1b1c1e", "#d6d8dc"),  # For a panel with no frame.
    "pane": ("#222325", "#f1f2f3"),
    "raised": ("#2e3033", "#e1e2e5"),
    "line": ("#3b3d41", "#d0d2d6"),
    "hover": ("#4a4d52", "#b4b7bd"),
    "faint": ("#84878d", "#74777d"),
    "soft": ("#a2a5ab", "#505359"),
    "text": ("#e7e8ea", "#1a1b1d"),
    "accent": ("#f0a93b", "#b45f06"),
    "bright": ("#f7bc5e", "#c97012"),
    "on_accent": ("#141516", "#ffffff"),
    "alarm": ("#ef6a5e", "#c23327"),
    "dialogue": ("#6fb1f0", "#2767ad"),  # These three are the timeline's tracks.
    "effects": ("#c49bea", "#7b46ad"),
    "music": ("#66c79a", "#1d7a50"),
    "scrim": ("#141516", "#141516"),  # These two lie under white words, over pictures.
    "news": ("#2a6fc9", "#2a6fc9"),
}
# Icons hold on to these and read them as they are painted, so they follow a change of appearance.
_shown = {name: QColor(dark) for name, (dark, _) in _COLOURS.items()}


def colour(name: str, alpha: int = 255) -> QColor:
    result = QColor(_shown[name])
    result.setAlpha(alpha)
    return result


@functools.cache
def icon(name: str, tint: str = "soft") -> QIcon:
    return glyph_icon(name, _shown[tint], _shown["hover"])


def label(text: str = "", role: str = "") -> QLabel:
    """A label of plain text. Left to guess, Qt would read <b> in a story or a file name as markup."""
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setProperty("role", role)
    return result


def tooltip(text: str) -> str:
    """Tooltips have no plain mode, so the text is escaped."""
    return f"<p>{'<br>'.join(map(html.escape, text.splitlines()))}</p>" if text else ""


def apply(application: QApplication) -> None:
    application.setStyle("Fusion")
    application.setFont(font(14))
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    application.styleHints().colorSchemeChanged.connect(lambda: _paint(application))
    application.setProperty("appearance", "dark")
    _paint(application)


@contextmanager
def lifted(application: QApplication) -> Iterator[None]:
    """Takes the style sheet off while a window is built. Qt would work it out again each time a widget is nested."""
    sheet = application.styleSheet()
    application.setStyleSheet("")
    try:
        yield
    finally:
        application.setStyleSheet(sheet)


def choose(scheme: str) -> None:
    """A name that is not in `SCHEMES` is taken for dark."""
    scheme = scheme if scheme in SCHEMES else "dark"
    if isinstance(application := QApplication.instance(), QApplication) and not is_chosen(scheme):
        application.setProperty("appearance", scheme)
        _paint(application)


def is_chosen(scheme: str) -> bool:
    application = QApplication.instance()
    return application is not None and application.property("appearance") == scheme


def _paint(application: QApplication) -> None:
    system_is_light = application.styleHints().colorScheme() == Qt.ColorScheme.Light
    is_light = is_chosen("light") or (is_chosen("system") and system_is_light)
    for name, both in _COLOURS.items():
        _shown[name].setRgb(QColor(both[is_light]).rgb())
    palette = QPalette(colour("raised"), colour("pane"))
    role = QPalette.ColorRole
    roles = {
        "text": (role.WindowText, role.Text, role.ButtonText, role.HighlightedText),
        "field": (role.Base, role.AlternateBase),
        "faint": (role.PlaceholderText,),
        "hover": (role.Highlight,),
        "accent": (role.Accent, role.Link),
    }
    for name, parts in roles.items():
        for part in parts:
            palette.setColor(part, colour(name))
    for part in roles["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, part, colour("faint"))
    application.setPalette(palette)
    names = {name: tint.name() for name, tint in _shown.items()}
    application.setStyleSheet(
        Template((RESOURCES / "theme.qss").read_text()).substitute(names, resources=RESOURCES.as_posix())
    )
