"""The window drafts in steps, and each step does only the work that it must."""

from dataclasses import replace

import pytest

from storyboarder.analysis.beat_reader import BeatReader
from storyboarder.analysis.checkpoints import EVERY
from storyboarder.board import edits, story_edits
from storyboarder.board.model import Board
from storyboarder.board.results import take_alternatives, take_results
from storyboarder.directing.blocking import SceneBlocker
from storyboarder.drafting.drafter import Drafter
from storyboarder.drafting.queue import DraftQueue
from storyboarder.progress import silent
from storyboarder.sources.resources import Resources

STORY = "In the kitchen, Mara argues with Tom. She sits at the table. Tom leaves."
SCENE = "INT. KITCHEN - DAY\n\n" + "Ann waves.\n\nBOB\nHello.\n\n" * 5  # Ten beats.


@pytest.fixture
def drafter(bare_home):
    return Drafter(Resources(silent, may_download=False))


@pytest.fixture
def work(monkeypatch):
    """Counts the beats that are read, and those that are blocked."""
    counts = {"read": 0, "blocked": 0}

    def count(owner, method, name):
        real = getattr(owner, method)

        def counted(*arguments):
            counts[name] += 1
            return real(*arguments)

        monkeypatch.setattr(owner, method, counted)

    count(BeatReader, "_read_beat", "read")
    count(SceneBlocker, "block", "blocked")
    return counts


def sketches(text, k=4):
    return story_edits.set_text(Board(source="sketch", k=k), text)


def ids(board):
    return [panel.id for panel in board.panels]


def test_frames_and_then_alternatives_make_the_board_that_one_draft_does(drafter):
    board = sketches(STORY)
    first = take_results(board, drafter.draft_frames(board, ids(board)))
    assert [entry.lacks_alternatives for entry in first.entries] == [True] * 3
    whole = take_alternatives(first, drafter.draft_alternatives(first, ids(board)))
    assert whole == take_results(board, drafter.draft(board))
    assert [len(panel.alternatives) for panel in whole.panels] == [4] * 3


def test_late_alternatives_change_no_frame_and_are_turned_away_from_a_reworded_panel(drafter):
    board = sketches(STORY)
    board = take_results(board, drafter.draft_frames(board, ids(board)))
    late = drafter.draft_alternatives(board, ids(board))
    edited = edits.choose(board, board.panels[0].id, board.panels[1].frame.background)
    edited = story_edits.set_text(edited, STORY.replace("leaves", "runs"))
    after = take_alternatives(edited, late)
    assert [panel.frame for panel in after.panels] == [panel.frame for panel in edited.panels]
    assert [len(panel.alternatives) for panel in after.panels] == [4, 4, 1]


def test_cartoons_come_with_their_alternatives(drafter):
    board, drafter.resources.why_no_stage = sketches(STORY), "There is no OpenGL."
    assert all(len(result.alternatives) > 1 for result in drafter.draft_frames(board, ids(board)).results)


def test_a_sketch_with_no_other_alternative_is_not_asked_about_again(drafter):
    board, queue = sketches("Ann waves."), DraftQueue()
    board = take_results(board, drafter.draft_frames(board, ids(board)))
    assert queue.next(board, ["sketch"]) == ("alternatives", list(board.entries))
    queue.settle_for_one(board.entries)
    assert queue.next(board, ["sketch"]) is None
    assert DraftQueue().next(replace(board, k=1), ["sketch"]).work == "frames"


def test_a_script_is_read_after_the_frames_in_view_and_before_the_rest(drafter):
    board, queue = sketches(SCENE * 25, k=1), DraftQueue()
    queue.in_view = range(2)
    board = take_results(
        board, drafter.draft_frames(board, [e.panel.id for e in queue.next(board, ["sketch"]).entries])
    )
    for until in (100, 200):
        assert queue.next(board, ["sketch"]) == ("reading", [board.entries[until]])
        queue.read_until = until
    assert queue.next(board, ["sketch"]) == ("frames", list(board.entries[2:42]))


@pytest.mark.parametrize("scenes", [10, 40])
def test_a_jump_and_an_edit_read_and_block_only_about_their_own_scene_however_long_the_script(drafter, work, scenes):
    board, middle = sketches(SCENE * scenes, k=1), 5 * scenes + 4
    drafter.read_until(board, board.panels[-1].id)
    assert work["blocked"] == 0
    text, end = board.story.text, board.entries[middle].beat.end
    for version in (board, story_edits.set_text(board, f"{text[:end]} She sits.{text[end:]}")):
        work.update(read=0, blocked=0)
        assert len(drafter.draft_frames(version, [version.panels[middle].id]).results) == 1
        assert work["blocked"] == 5  # Its scene, as far as itself.
        assert 0 < work["read"] <= 2 * EVERY + 10  # From the last checkpoint that still holds to the end of its scene.
