"""The Board menu: commands for the whole board."""

from dataclasses import replace

from storyboarder.board import edits, request_edits, stage_edits
from storyboarder.board.model import Look
from storyboarder.board.moment_edits import cover_moments, undercovered
from storyboarder.board.source_info import NO_SOURCE
from storyboarder.ui.commands.context import Context, has_panels
from storyboarder.ui.commands.model import Command, Menu, Separator
from storyboarder.ui.commands.timing_commands import FIT
from storyboarder.ui.commands.training import TRAIN

ASPECTS = {
    "16:9": 16 / 9,
    "1.85:1": 1.85,
    "2:1": 2.0,
    "2.39:1": 2.39,
    "4:3": 4 / 3,
    "1:1": 1.0,
    "4:5": 4 / 5,
    "9:16": 9 / 16,
}
LOOKS: dict[Look, str] = {"original": "Original", "grey": "Black and White", "pencil": "Pencil"}


def _can_draft(context: Context) -> bool:
    return has_panels(context) and context.board.source != NO_SOURCE.name


def _aspect(name: str, aspect: float) -> Command:
    return Command(
        name,
        lambda c: c.document.edit("Aspect Ratio", stage_edits.set_aspect(c.board, aspect)),
        checked=lambda c: c.board.aspect == aspect,
    )


def _look(look: Look, keys: str = "") -> Command:
    """Choosing it again goes back to the original look."""
    return Command(
        LOOKS[look],
        lambda c: c.document.edit("Look", replace(c.board, look="original" if c.board.look == look else look)),
        keys,
        checked=lambda c: c.board.look == look,
    )


def _toggle_numbering(context: Context) -> None:
    by_scene = context.board.numbering == "scene"
    context.document.edit("Numbering", replace(context.board, numbering="continuous" if by_scene else "scene"))


def _ask_generator(context: Context) -> None:
    if path := context.file_commands.chooser.file("Choose a StoryGAN Model", "ONNX model", [".onnx"]):
        context.scheduler.set_generator(str(path))


MENU = Menu(
    "&Board",
    [
        Command(
            "Re&draft",
            lambda c: c.scheduler.redraft(),
            "Ctrl+R",
            when=_can_draft,
            id="redraft",
            icon="autorenew",
            tooltip="Find new frames for every unlocked panel",
        ),
        Command("New &Takes", lambda c: c.scheduler.new_takes(), "Ctrl+Shift+R", when=_can_draft, id="new_takes"),
        Command(
            "S&ketch Weak Matches",
            lambda c: c.document.sketch_weak(),
            "Ctrl+K",
            when=lambda c: request_edits.weak_panels(c.board),
        ),
        Command(
            "Add a Shot of Each &Event",
            lambda c: c.document.attempt("Add a Shot of Each Event", cover_moments),
            when=lambda c: undercovered(c.board),
        ),
        Separator(),
        FIT,
        Menu("&Aspect Ratio", [_aspect(name, aspect) for name, aspect in ASPECTS.items()], id="aspects"),
        Menu("&Look", [_look("original"), _look("grey", "Ctrl+B"), _look("pencil", "Ctrl+Shift+B")], id="looks"),
        Separator(),
        Command(
            "Number Shots by &Scene",
            _toggle_numbering,
            when=lambda c: c.board.story.scenes,
            checked=lambda c: c.board.numbering == "scene",
        ),
        Command(
            "&Freeze Shot Numbers",
            lambda c: c.document.attempt("Freeze Numbers", edits.freeze_numbers),
            when=lambda c: not all(panel.number for panel in c.board.panels),
        ),
        Command(
            "Re&number",
            lambda c: c.document.attempt("Renumber", edits.renumber),
            when=lambda c: any(panel.number for panel in c.board.panels),
        ),
        Separator(),
        Command("&Paperwork…", lambda c: c.export_commands.ask_paperwork()),
        Command("Issue a &Revision…", lambda c: c.export_commands.ask_revision(), when=has_panels),
        Separator(),
        Command("Use a Story&GAN Model…", _ask_generator),
        Command(
            "Use the &Bundled StoryGAN Model",
            lambda c: c.scheduler.set_generator(None),
            when=lambda c: c.board.generator,
        ),
        TRAIN,
    ],
)
