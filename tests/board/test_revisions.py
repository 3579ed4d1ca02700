from dataclasses import replace

import pytest

from boards import described, drafted
from storyboarder.board import edits, sound_edits, story_edits
from storyboarder.board.credits import shown_credits
from storyboarder.board.fitting import fit
from storyboarder.board.frame import Frame, Picture
from storyboarder.board.framing import Framing
from storyboarder.board.paperwork import Paperwork
from storyboarder.board.revisions import Change, issue, standing
from storyboarder.board.sound import Sound
from storyboarder.board.transition import Transition
from storyboarder.errors import StoryboarderError


@pytest.fixture
def board():
    return issue(drafted("Ann waits. Bo runs. A dog barks. Rain falls."), "v1", "3 May")


@pytest.mark.parametrize(
    ("fields", "part"),
    [
        ({"frame": Frame(Picture("library", "other"))}, "picture"),
        ({"framing": Framing(zoom=2)}, "picture"),
        ({"shot": described(size="CU")}, "camera"),
        ({"duration": 9}, "timing"),
        ({"transition": Transition("fade")}, "timing"),
        ({"client_notes": "Warmer"}, "notes"),
    ],
)
def test_a_change_is_named(board, fields, part):
    panel = board.panels[1].id
    assert standing(edits.change(board, [panel], **fields)).changes.by_panel == {panel: Change("Changed", (part,))}


def test_a_changed_sound_marks_its_shot_and_changed_music_is_listed(board):
    spoken = sound_edits.add(board, Sound("take-1", "Take", 1), "dialogue", board.starts[1])
    scored = sound_edits.add(spoken, Sound("piano", "Piano", 60), "music", 0)
    changes = standing(scored).changes
    assert changes.listed(scored) == [("Changed", "2", "Sound"), ("Changed", "", "The music")]
    assert str(changes) == "1 changed"
    second = issue(scored, "v2", "")
    line, music = second.clips
    assert standing(replace(second, clips=(replace(line, name="Renamed"), music))).issued
    assert str(standing(replace(second, clips=(replace(line, sound="take-2"), music))).changes) == "1 changed"
    assert str(standing(sound_edits.level(second, music.id, -6)).changes) == "changes to the music"
    assert str(standing(edits.change(second, [second.panels[0].id], duration=9)).changes) == "1 changed"


def test_a_slight_retiming_is_listed_once_and_marks_no_shot(board):
    fitted = fit(board, board.duration + 0.4)
    assert standing(fitted).changes.listed(fitted) == [("Changed", "", "Timing of under 0.3 s")]
    assert str(standing(fit(board, board.duration + 4)).changes) == "4 changed"


def test_what_no_client_sees_is_no_change(board):
    same = edits.change(board, [board.panels[1].id], notes="Cheap lens", locked=True, alternatives=(), duration=2)
    assert standing(edits.freeze_numbers(same)) == (board.revisions[0], None)


def test_only_the_shot_that_moved_is_marked(board):
    moved = story_edits.move(board, board.panels[3].id, board.panels[0].id)
    assert standing(moved).changes.by_panel == {board.panels[3].id: Change("Changed", ("order",), "4")}


def test_marks_are_the_same_before_and_after_the_next_revision_is_issued(board):
    edited = story_edits.insert(story_edits.delete(board, [board.panels[1].id]), None, "Sun shines.")
    second = issue(replace(edited, paperwork=Paperwork(version="typed")), "v2", "4 May")
    for each, version in ((edited, "v1, revised"), (second, "v2")):
        changes = standing(each).changes
        assert (str(changes), changes.since.name, changes.omitted[0].caption) == ("1 new, 1 omitted", "v1", "Bo runs.")
        assert shown_credits(each, standing(each)).version == version


def test_the_last_revision_can_be_issued_again_but_no_other_name_repeats(board):
    second = issue(edits.change(board, [board.panels[0].id], duration=9), "v2", "4 May")
    again = issue(edits.change(second, [board.panels[1].id], duration=9), "v2", "5 May")
    assert ([r.date for r in again.revisions], str(standing(again).changes)) == (["3 May", "5 May"], "2 changed")
    assert [len(revision.shots) for revision in issue(again, "v3", "").revisions] == [0, 4, 4]
    for name in ("v1", " "):
        with pytest.raises(StoryboarderError, match="needs a name"):
            issue(again, name, "")
