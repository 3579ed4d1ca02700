"""Dissolves and fades in the animatics, and the timecode that the timelines count in."""

from itertools import pairwise

import pytest
from PIL import Image, ImageSequence

from exported import COLOURS, timed, watched, with_every_transition
from storyboarder.board.timing_edits import set_transition
from storyboarder.board.transition import Transition
from storyboarder.export.options import RATES
from storyboarder.export.timing import cuts, timecode

RED, GREEN, BLUE = COLOURS


def mixed(first, second, share):
    return pytest.approx([a + (b - a) * share for a, b in zip(first, second, strict=True)], abs=6)


def test_the_video_dissolves_and_fades_and_is_no_longer_for_it(write):
    def ramp(first, second, frames):
        return [mixed(first, second, (frame + 0.5) / frames) for frame in range(frames)]

    def hold(colour):
        return [mixed(colour, colour, 0)] * 24

    black = (0, 0, 0)
    seen = [frame.getpixel((80, 45)) for frame in watched(write("cut.mp4", change=with_every_transition, size=160))]
    assert list(map(list, seen)) == [
        *(ramp(black, RED, 12) + hold(RED) + ramp(RED, GREEN, 24) + hold(GREEN)),
        *(ramp(GREEN, black, 12) + ramp(black, BLUE, 12) + hold(BLUE) + ramp(BLUE, black, 12)),
    ]


def test_the_gif_dissolves_and_fades_and_keeps_time(write):
    gif, ticks = Image.open(write("cut.gif", change=with_every_transition, size=160)), []
    for frame in ImageSequence.Iterator(gif):
        ticks += [list(frame.convert("RGB").getpixel((80, 45)))] * (frame.info["duration"] // 20)
    assert len(ticks) == 300
    assert [ticks[50], ticks[100], ticks[150]] == [mixed(RED, GREEN, share) for share in (0, 0.5, 1)]
    assert max(ticks[0] + ticks[199] + ticks[200] + ticks[-1]) < 10


@pytest.mark.parametrize("fps", RATES)
def test_transitions_too_long_for_their_shots_are_shortened_and_never_overlap(write, fps):
    def crowd(board):
        board = timed(0.1, 0.3, 1.1, 0.1, 0.7, 30)(board)
        for edge in range(7):
            board = set_transition(board, edge, Transition("dissolve", 10))
        return board

    write("list.csv", "Go. " * 6, crowd)
    edit = cuts(write.board, RATES[fps])
    assert all(0 < cut.head.length <= cut.length - cut.tail.length for cut in edit)
    assert all(before.tail == after.head for before, after in pairwise(edit))


@pytest.mark.parametrize(
    ("frame", "written"),
    [(1799, "00:00:59;29"), (1800, "00:01:00;02"), (17982, "00:10:00;00"), (107892, "01:00:00;00")],
)
def test_drop_frame_timecode_keeps_to_the_clock(frame, written):
    assert timecode(frame, RATES["29.97"]) == written


def test_drop_frame_timecode_is_what_an_editors_library_counts():
    otio = pytest.importorskip("opentimelineio", reason="NOT TESTED: OpenTimelineIO has no wheel for this Python")
    rate = RATES["29.97"]
    for frame in range(20_000):
        assert timecode(frame, rate) == otio.opentime.RationalTime(frame, float(rate)).to_timecode(float(rate), True)
