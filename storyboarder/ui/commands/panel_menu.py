"""The Panel menu: commands that add, remove, split, merge and reorder the selected panels."""

from storyboarder.board import story_edits
from storyboarder.ui.commands.context import Context, has_panels
from storyboarder.ui.commands.model import Command, Menu, Separator
from storyboarder.ui.commands.timing_commands import TRANSITIONS


def _insert_beat(context: Context, before: bool) -> None:
    """The new beat's words are left selected, to be typed over."""
    if context.document.attempt("Insert Beat", story_edits.insert, context.panel.id, story_edits.NEW_BEAT, before):
        context.panes.editor.select_beat()


def _split_beat(context: Context) -> None:
    """It splits at the caret, if that is inside the beat."""
    beat, caret = context.board.entries[context.document.index].beat, context.panes.editor.caret()
    at = caret if beat.start < caret < beat.end else None
    context.document.attempt("Split Beat", story_edits.split, context.panel.id, at)


def _move(context: Context, step: int) -> None:
    """Moves the selection past the neighbouring beat, or into the neighbouring scene if a heading is in the way."""
    board, selection = context.board, context.document.selection
    entries, is_forward = board.entries, step > 0
    indices = [index for index, panel in enumerate(board.panels) if panel.id in selection]
    edge = indices[-1] if is_forward else indices[0]
    if not 0 <= edge + step < len(entries):
        return
    own, neighbour = entries[edge], entries[edge + step]
    if own.beat.scene != neighbour.beat.scene:
        passed = 0  # How many panels it moves past.
    elif own.beat is neighbour.beat:
        passed = 1
    else:
        passed = neighbour.coverage
    gap = edge + passed + 1 if is_forward else edge - passed
    before = board.panels[gap].id if gap < len(entries) else None
    context.document.attempt("Move", story_edits.move, selection, before, neighbour.beat.scene)


MENU = Menu(
    "&Panel",
    [
        Command("&Insert Beat After", lambda c: _insert_beat(c, before=False), "Ctrl+Return"),
        Command("Insert Beat &Before", lambda c: _insert_beat(c, before=True), "Ctrl+Shift+Return"),
        Command(
            "&Add a Shot of This Beat",
            lambda c: c.document.attempt("Add Shot", story_edits.add_shot, c.panel.id),
            "Ctrl+T",
        ),
        Command(
            "D&uplicate",
            lambda c: c.document.attempt("Duplicate", story_edits.duplicate, c.document.selection),
            "Ctrl+D",
        ),
        Command(
            "&Delete",
            lambda c: c.document.attempt("Delete", story_edits.delete, c.document.selection),
            "Del; Backspace",
            scope="panels",
        ),
        Separator(),
        Command("&Split Beat", _split_beat, "Ctrl+Shift+K"),
        Command(
            "&Merge Beats",
            lambda c: c.document.attempt("Merge Beats", story_edits.merge, c.document.selection),
            "Ctrl+J",
            when=lambda c: len(c.board.story.beats) > 1,
        ),
        Command("Move &Earlier", lambda c: _move(c, -1), "Ctrl+[", when=lambda c: c.panel is not c.board.panels[0]),
        Command("Move &Later", lambda c: _move(c, 1), "Ctrl+]", when=lambda c: c.panel is not c.board.panels[-1]),
        Separator(),
        TRANSITIONS,
        Command(
            "&Guess the Duration",
            lambda c: c.document.change("Duration", duration=None, fitted=None),
            when=lambda c: c.panel.duration or c.panel.fitted,
        ),
        Command(
            "&Next Changed Panel",
            lambda c: c.document.select_next_changed(),
            "F8",
            when=lambda c: any(panel.changed for panel in c.board.panels),
        ),
        Command(
            "Mar&k as Seen",
            lambda c: c.document.change("Mark as Seen", changed=False),
            "Shift+F8",
            when=lambda c: c.panel.changed or c.document.others,
        ),
    ],
    when=has_panels,
    id="panel",
)
