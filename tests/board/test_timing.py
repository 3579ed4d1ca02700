"""Moving cuts, and fitting a board to a length."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyboarder.board import sound_edits, story_edits
from storyboarder.board.fitting import fit, shortest_time, unfit
from storyboarder.board.model import Board
from storyboarder.board.sound import Sound
from storyboarder.board.timing import read_running_time
from storyboarder.board.timing_edits import move_edge, set_duration, set_transition
from storyboarder.board.transition import Transition
from storyboarder.errors import StoryboarderError

SCRIPT = """INT. HALL - DAY

A door opens.

Ann crosses the hall slowly, looks at every picture on the wall, and sits down by the fire.

ANN
One two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen.

EXT. PARK - DAY

A dog runs.
"""


def script():
    return story_edits.set_text(Board(), SCRIPT)


def durations(board):
    return [entry.duration for entry in board.entries]


def with_line(board, seconds, index=2, holds_beat=True):
    return sound_edits.add(board, Sound("key", "Line", seconds), "dialogue", board.starts[index], holds_beat)


def test_an_edge_moves_the_rest_or_rolls_into_the_next_panel():
    board = story_edits.set_text(Board(), "One. Two. Three.")
    assert durations(move_edge(board, 1, 3.5)) == [3.5, 2, 2]
    assert durations(move_edge(board, 1, 3.5, roll=True)) == [3.5, 0.5, 2]
    assert durations(move_edge(board, 1, 99, roll=True)) == [3.9, 0.1, 2]
    assert durations(move_edge(board, 3, -5, roll=True)) == [2, 2, 0.1]


def test_the_fades_at_the_ends_stay_at_the_ends():
    board = story_edits.set_text(Board(), "One. Two.")
    board = set_transition(set_transition(board, 0, Transition("fade", 0.5)), 2, Transition("dissolve", 0.8))
    board = story_edits.insert(story_edits.insert(board, None), board.panels[0].id, before=True)
    assert [board.ramp(edge) for edge in range(5)] == [("fade", 0.5), None, None, None, ("fade", 0.8)]


def test_fitting_keeps_proportions_and_set_durations_and_can_be_done_again():
    board = set_duration(script(), 0, 3)
    assert durations(board) == [3, 5.5, 5, 2]
    assert durations(fit(board, 28)) == [3, 11, 10, 4]
    assert fit(fit(board, 11), 28) == fit(board, 28)
    assert unfit(fit(board, 28)) == board


def test_a_line_keeps_its_time_while_the_rest_are_squeezed():
    assert durations(fit(script(), 10)) == [1, 2.5, 5.5, 1]
    assert durations(fit(with_line(script(), 7), 10)) == [0.6, 1.8, 7, 0.6]
    assert durations(fit(with_line(script(), 4, index=1, holds_beat=False), 10.5)) == [0.7, 4, 5.2, 0.6]


def test_a_fitted_beat_grows_when_its_line_does():
    board = fit(with_line(script(), 3), 8)
    assert with_line(board, 6).entries[2].duration > 6


@pytest.mark.parametrize(
    ("change", "seconds", "cause"),
    [
        (lambda board: board, 6, "its lines and shots need 6.7 s"),
        (lambda board: set_duration(board, 0, 30), 30, "its set durations, lines and shots need 36.2 s"),
        (lambda board: with_line(board, 40, index=0, holds_beat=False), 30, "“Line” would run on to 40 s"),
        (lambda board: board, 20_000, "a panel would last over 3600 s"),
        (lambda _: set_duration(story_edits.set_text(Board(), "One."), 0, 2), 3, "every duration is set"),
    ],
)
def test_a_length_that_cannot_be_reached_is_refused_with_the_cause(change, seconds, cause):
    with pytest.raises(StoryboarderError, match=cause):
        fit(change(script()), seconds)


def test_a_length_is_read_as_people_write_it():
    assert list(map(read_running_time, ["30", "7,5", " 30 s", ":30", "1:30.5"])) == [30, 7.5, 30, 30, 90.5]
    assert not any(map(read_running_time, ["", "0", "-3", "nan", "inf", "1e9", "1:2:3", "half"]))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(0, 200), st.floats(0.1, 9), st.floats(0.1, 20))
def test_any_length_from_the_shortest_up_is_met_exactly(spare, fixed, line):
    board = with_line(script(), line)
    board = set_duration(story_edits.add_shot(board, board.panels[2].id), 2, fixed)
    fitted = fit(board, seconds := shortest_time(board) + spare)
    assert fitted.duration == pytest.approx(seconds, abs=1e-5)
    assert fitted.entries[2].duration == board.entries[2].duration
    assert fitted.placed_clips[0].end <= fitted.starts[4] + 1e-5
    assert min(durations(fitted)[:2]) >= 0.5
