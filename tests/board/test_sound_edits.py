"""Clips are edited within their sounds, and stay with their beats whatever happens to the story."""

from dataclasses import replace

import pytest

from storyboarder.board import edits, parking, sound_edits, story_edits
from storyboarder.board.model import Board
from storyboarder.board.sound import Sound

STORY = "A dog runs. A door slams, and a cat hides. A bird sings."
SCRIPT = "INT. HALL - DAY\n\nANN\n(softly)\nCome in, and shut the door behind you.\n\nBO\nNo.\n"


@pytest.fixture
def board():
    """With a slam half a second into the second beat, and music from the first second."""
    board = story_edits.set_text(Board(), STORY)
    board = sound_edits.add(board, Sound("slam", "Slam", 1), "effects", board.starts[1] + 0.5)
    return sound_edits.add(board, Sound("music", "Music", 20), "music", 1)


def heard(board):
    """Each clip's name, with the words and the time of its beat, or else its time on the board."""
    words = {beat.id: beat.caption for beat in board.story.beats}
    return {(clip.name, words.get(clip.beat), round(clip.offset, 3)) for clip, _ in board.placed_clips}


MUSIC, SLAM = ("Music", None, 1), ("Slam", "A door slams, and a cat hides.", 0.5)


def test_a_clip_follows_its_beat_and_music_stays(board):
    moved = story_edits.move(board, board.panels[1].id, board.panels[0].id)
    assert [(clip.name, start) for clip, start in moved.placed_clips] == [("Slam", 0.5), ("Music", 1)]


def test_a_clip_outlasts_a_new_draft(board):
    after = story_edits.import_new_draft(board, "Dawn breaks. A dog runs. A door slams, and a grey cat hides.")
    assert heard(after) == {MUSIC, ("Slam", "A door slams, and a grey cat hides.", 0.5)}


def test_a_cut_beats_clip_is_silent_and_comes_back_with_it(board):
    for cut in (
        story_edits.delete(board, [board.panels[1].id]),
        story_edits.import_new_draft(board, "A dog runs. A bird sings."),
    ):
        assert (heard(cut), "slam" in cut.media_keys()) == ({MUSIC}, True)
        (parked,) = parking.parked(cut)
        assert heard(story_edits.restore(cut, parked.panel.id)) == {MUSIC, SLAM}
        as_shot = story_edits.restore(cut, parked.panel.id, cut.panels[0].id, as_shot=True)
        assert heard(as_shot) == {MUSIC, ("Slam", "A dog runs.", 0.5)}


def test_a_clip_is_cut_and_pasted_with_its_words(board):
    cut = story_edits.set_text(board, "A dog runs. A bird sings.")
    assert heard(story_edits.set_text(cut, f"A dog runs. A bird sings. {SLAM[1]}")) == {MUSIC, SLAM}


def test_splitting_merging_and_duplicating_keep_every_clip(board):
    start, first, second = board.placed_clips[1].start, board.panels[0].id, board.panels[1].id
    for after in (story_edits.split(board, second), story_edits.merge(board, [first, second])):
        assert (len(after.panels) != 3, after.placed_clips[1].start, after.parked) == (True, start, ())
    doubled = story_edits.duplicate(board, [second])
    assert [placed.start for placed in doubled.placed_clips] == [1, start, doubled.starts[2] + 0.5]


def test_a_moved_clip_joins_the_beat_that_it_lands_on(board):
    slam, music = (clip.id for clip in board.clips)
    after = sound_edits.move(sound_edits.move(board, slam, board.starts[2] + 0.25), music, -5)
    assert heard(after) == {("Slam", "A bird sings.", 0.25), ("Music", None, 0)}
    assert ("Slam", None, board.starts[1] + 0.5) in heard(sound_edits.set_track(board, slam, "music"))


def test_trims_and_fades_stay_within_the_sound(board):
    music = board.clips[1].id
    trimmed = sound_edits.fade(sound_edits.trim(board, music, 3, 7), music, 3, 9)
    clip = trimmed.clips[1]
    assert (clip.offset, clip.trim, clip.length, clip.fade_in, clip.fade_out) == (3, 2, 4, 3, 1)
    whole = sound_edits.trim(trimmed, music, 0, 99).clips[1]
    assert replace(whole, fade_in=0, fade_out=0) == board.clips[1]
    assert sound_edits.trim(board, music, 50).clips[1].length == pytest.approx(sound_edits.SHORTEST_CLIP)
    assert sound_edits.level(board, music, 99).clips[1].gain == 24


def test_a_line_holds_its_beat_unless_a_duration_is_set():
    board = story_edits.set_text(Board(), SCRIPT)
    ann, bo = (beat.id for beat in board.story.beats)
    assert sound_edits.speech_times(board) == pytest.approx({ann: 2.7, bo: 0.51}, abs=0.01)
    board = sound_edits.add(board, Sound("take", "Take", 7), "dialogue", 0.2, holds_beat=True)
    assert (board.entries[0].duration, sound_edits.speech_times(board)[ann]) == (7.5, 7.2)
    retaken = sound_edits.add(board, Sound("retake", "Retake", 3), "dialogue", 0.2, holds_beat=True)
    assert sound_edits.choose_take(retaken, retaken.clips[1].id).entries[0].duration == 3.5
    board = edits.change(story_edits.add_shot(board, board.panels[0].id), [board.panels[0].id], duration=2)
    assert [entry.duration for entry in board.entries[:2]] == [2, 5.5]
