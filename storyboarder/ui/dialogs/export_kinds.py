"""What can be exported, the choices that each export has, and the memory of how the user left them."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QLocale

from storyboarder.export.options import AUDIENCES, FIELDS, ORIENTATIONS, PANELS_A_PAGE, RATES, SEPARATORS, Options
from storyboarder.ui import preferences

_SIZES = {480: "480 px", 640: "640 px", 960: "960 px", 1280: "1280 px (720p)", 1920: "1920 px (1080p)"}
_SIZES |= {2560: "2560 px", 3840: "3840 px (4K UHD)", 4096: "4096 px (4K DCI)"}
LISTS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "paper": ("Paper", {"a4": "A4", "letter": "Letter"}),
    "orientation": ("Orientation", {name: name.title() for name in ORIENTATIONS}),
    "per_page": ("Panels a page", {count: str(count) for count in PANELS_A_PAGE}),
    "audience": ("Notes for", {name: f"The {name}" for name in AUDIENCES}),
    "size": ("Size", _SIZES),
    "fps": ("Frame rate", {name: f"{name} fps" for name in RATES}),
    "separator": ("Separator", {name: name.title() for name in SEPARATORS}),
}
SWITCHES = {
    "cover": "Cover page",
    "plans": "Floor plans",
    "captions": "Captions",
    "subtitles": "Caption only the speech",
    "marks": "Revision marks",
}
FIELD_NAMES = {name: name.title() for name in FIELDS} | {"number": "Shot number", "page": "Page x of y"}


@dataclass(frozen=True)
class Kind:
    """One line of the Export dialog's list, and the options that it has."""

    name: str
    suffix: str  # Empty for a folder.
    family: str  # The kinds in a family share one menu command.
    about: str
    choices: tuple[str, ...]  # The names of the fields of `Options` that the user can set.
    usual: Options = field(default_factory=lambda: Options(size=1920, captions=False))

    def recall(self) -> Options:
        """The options as the user left them. A stored value that the dialog does not offer is ignored."""
        locale = QLocale.system()
        paper = "letter" if locale.measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem else "a4"
        options = replace(self.usual, paper=paper, separator="semicolon" if locale.decimalPoint() == "," else "comma")
        for choice in self.choices:
            with suppress(ValueError, TypeError):
                value = json.loads(str(preferences.recall(self._key(choice))))
                if choice == "fields":
                    options = replace(options, fields=frozenset(FIELDS).intersection(value))
                elif value in (LISTS[choice][1] if choice in LISTS else (True, False)):
                    options = replace(options, **{choice: value})
        return options

    def remember(self, choice: str, value: object) -> None:
        preferences.remember(self._key(choice), json.dumps(value, default=sorted))

    def _key(self, choice: str) -> str:
        # All kinds share one frame rate, so that the video, the timelines and the shot list agree.
        name = self.family if self.family == "client" else self.suffix[1:] or self.family
        return "export/fps" if choice == "fps" else f"export/{name}-{choice}"


_BESIDE = "Its stills and sound go in a folder beside it."
_REVIEW = "One HTML file that plays the board in any browser, with its sound. It never has the crew's notes."
_PAGES = ("paper", "orientation", "per_page", "cover", "marks", "fields")
KINDS = (
    Kind("PDF", ".pdf", "pages", "Pages for the crew, with all the notes.", (*_PAGES, "plans")),
    Kind(
        "Client's PDF",
        ".pdf",
        "client",
        "Pages without the crew's notes.",
        _PAGES,
        Options(cover=True, audience="client"),
    ),
    Kind("Review page", ".html", "review", _REVIEW, ("size", "marks"), Options(size=1280, audience="client")),
    Kind(
        "PNG sheet",
        ".png",
        "sheet",
        "The whole board in one picture.",
        ("size", "audience", "marks", "fields"),
        Options(size=3840),
    ),
    Kind("Numbered frames", "", "frames", "A folder with a PNG for each panel.", ("size", "captions")),
    Kind(
        "MP4 animatic",
        ".mp4",
        "animatic",
        "H.264 video, with the camera moves and the sound.",
        ("size", "fps", "captions", "subtitles"),
    ),
    Kind(
        "GIF animatic",
        ".gif",
        "animatic",
        "A loop for a message.",
        ("size", "captions", "subtitles"),
        Options(size=640),
    ),
    Kind(
        "OpenTimelineIO",
        ".otio",
        "timeline",
        f"Cuts, dissolves and sound, with no camera moves. {_BESIDE}",
        ("size", "fps"),
    ),
    Kind(
        "FCP 7 XML",
        ".xml",
        "timeline",
        f"For Premiere Pro or Resolve, with the camera moves. {_BESIDE}",
        ("size", "fps"),
    ),
    Kind("EDL", ".edl", "timeline", f"A CMX 3600 list of the cuts alone. {_BESIDE}", ("size", "fps")),
    Kind("Shot list", ".csv", "list", "A spreadsheet, with each frame's source.", ("fps", "separator")),
)


def last_kind(family: str) -> Kind:
    kinds = [kind for kind in KINDS if kind.family == family]
    return next((kind for kind in kinds if kind.suffix == preferences.recall(f"export/{family}")), kinds[0])


def remember_kind(kind: Kind) -> None:
    preferences.remember(f"export/{kind.family}", kind.suffix)
