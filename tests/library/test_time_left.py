"""The time left, on a made-up machine whose clock and costs are known."""

import pytest

from storyboarder.library.inspection import Footage
from storyboarder.library.time_left import TimeLeft

HD = 1920 * 1080


def estimates(pictures, clips, measured=None):
    """A clip is its bytes, length and shots. Returns the share done, the time left as told, and as it turned out."""
    now, told = 0.0, []
    footage = {name: Footage(length, 25, HD) for name, (_, length, _) in clips.items() if name in (measured or clips)}
    time_left = TimeLeft(pictures, {name: clip[0] for name, clip in clips.items()}, footage, 1, lambda: now)

    def work(seconds, then):
        nonlocal now
        now += seconds
        then()
        told.append((now, *time_left.estimate()))

    for _ in range(pictures):
        work(0.6, lambda: time_left.picture_worked_on(0.6, is_finished=True))
    for name, (_, length, shots) in clips.items():
        time_left.scan_started(name)
        for step in range(1, 11):
            work(0.025 * length, lambda name=name, step=step: time_left.scan_reached(name, step / 10))
        time_left.scan_finished(name, 0.25 * length, shots)
        for _ in range(shots):
            work(0.7, lambda: time_left.still_finished(0.7))
    return [(share, left, now - at) for at, share, left in told]


def worst_error(told, after):
    """As a share of the whole job, once that share of it is done."""
    whole = told[0][2]
    return max(abs(left - true) / whole for _, left, true in told if true < (1 - after) * whole)


@pytest.mark.parametrize(
    ("pictures", "clips", "within"),
    [
        (0, {f"{number:02}": (10**9 if number < 10 else 10**7, 60, 1) for number in range(20)}, 0.12),
        (0, {f"{number:02}": (10**7, 120, 50) for number in range(10)}, 0.12),
        # In these two, a kind of work has still to be timed, and this machine is not as good at one as at another.
        (300, {f"{number:02}": (10**10, 30, 4) for number in range(10)}, 0.25),
        (0, {"film": (10**9, 5400, 1100)}, 0.25),
    ],
    ids=["rushes from two cameras", "trailers", "photos, then heavy clips", "one long film"],
)
def test_the_time_left_holds_whatever_the_clips_weigh(pictures, clips, within):
    told = estimates(pictures, clips)
    assert worst_error(told, after=0.15) < within
    shares = [share for share, _, _ in told]
    assert shares == sorted(shares)
    assert (shares[-1], told[-1][1]) == pytest.approx((1, 0), abs=1e-6)


def test_a_clip_that_was_not_measured_is_taken_to_be_like_the_one_before():
    clips = {
        f"{number:02}": ((10**8 if number < 10 else 10**6) * (30 + number), 30 + number, 5) for number in range(20)
    }
    assert estimates(0, clips, measured={"00", "10"})[50] == pytest.approx(estimates(0, clips)[50])


def test_nothing_is_told_until_some_work_has_been_timed():
    assert [left is None for _, left, _ in estimates(7, {})] == [True] * 4 + [False] * 3
