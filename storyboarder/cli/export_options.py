"""The flags that `draft` and `export` share for their outputs."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path

from storyboarder.board.paperwork import MAX_CREDIT
from storyboarder.board.timing import read_running_time
from storyboarder.export.exporter import SUFFIXES
from storyboarder.export.options import (
    AUDIENCES,
    FIELDS,
    LARGEST,
    ORIENTATIONS,
    PANELS_A_PAGE,
    PAPERS,
    RATES,
    SEPARATORS,
    SMALLEST,
    Options,
)

_NAMED_SIZES = {"720p": 1280, "1080p": 1920, "4k": 3840}


def add_outputs(parser: ArgumentParser) -> None:
    endings = f"{', '.join(SUFFIXES)} or a folder/"
    parser.add_argument("-o", dest="outputs", metavar="OUT", action="append", default=[], help=endings)
    parser.add_argument("--json", action="store_true", help="print each board as a line of JSON")
    parser.add_argument(
        "--fit", metavar="SECONDS", type=_seconds, help="first fit the board to this length: 30 or 1:30"
    )
    parser.add_argument("--voices", action="store_true", help="have every speech read aloud, and time the panels by it")
    parser.add_argument(
        "--audio", metavar="FILE", type=Path, action="append", default=[], help="music or a mix, from the board's start"
    )
    add = parser.add_argument_group("export options").add_argument
    add("--paper", type=str.lower, choices=PAPERS, help="PDF; a4 by default")
    add("--orientation", choices=ORIENTATIONS, help="PDF; landscape by default")
    add("--per-page", type=int, choices=PANELS_A_PAGE, help="PDF: panels a page; 6 by default")
    add("--cover", action="store_true", help="PDF: begin with a cover")
    add("--plans", action="store_true", help="PDF: end with each scene's floor plan and its numbered cameras")
    add("--logo", metavar="FILE", type=Path, help="PDF, sheet and HTML: a picture for the cover and the heading")
    add("--watermark", metavar="TEXT", type=_watermark, help="words across the pages, frames and animatics")
    add("--audience", choices=AUDIENCES, help="whose notes to show; crew by default. A client never sees the crew's")
    add("--marks", action=BooleanOptionalAction, help="mark what has changed since a revision; on by default")
    add("--fields", metavar="LIST", type=_fields, help=f"PDF and sheet: some of {', '.join(FIELDS)}; or none")
    add("--size", type=_size, help=f"a frame's longer side or a sheet's width: pixels, or {', '.join(_NAMED_SIZES)}")
    add("--captions", action=BooleanOptionalAction, help="on frames, sheet and animatic; by default only the sheet")
    add("--subtitles", action="store_true", help="animatic: captions of the spoken words alone")
    add("--fps", choices=RATES, help="MP4, timelines and shot list; 24 by default")
    add("--separator", choices=SEPARATORS, help="shot list; semicolon suits an Excel that writes 2,5")


def options_in(arguments: Namespace) -> Options:
    given = {field.name: getattr(arguments, field.name) for field in fields(Options)}
    return Options(**{name: value for name, value in given.items() if value is not None})


def _fields(text: str) -> frozenset[str]:
    names = frozenset(text.lower().replace(",", " ").split()) - {"none"}
    if unknown := sorted(names.difference(FIELDS)):
        raise ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(FIELDS)}")
    return names


def _seconds(text: str) -> float:
    if (seconds := read_running_time(text)) is None:
        raise ArgumentTypeError(f"{text!r} is not a length such as 30, 7.5 or 1:30")
    return seconds


def _watermark(text: str) -> str:
    words = " ".join(text.split()).encode(errors="replace").decode()
    if len(words) > MAX_CREDIT:
        raise ArgumentTypeError(f"it is over {MAX_CREDIT} characters; shorten it")
    return words


def _size(text: str) -> int:
    pixels = int(text) if text.isdecimal() else _NAMED_SIZES.get(text.lower(), 0)
    if not SMALLEST <= pixels <= LARGEST:
        raise ArgumentTypeError(f"{text!r} is not {', '.join(_NAMED_SIZES)} or from {SMALLEST} to {LARGEST} pixels")
    return pixels
