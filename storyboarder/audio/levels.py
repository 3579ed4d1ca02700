"""How loud a clip is at each moment, for the mix and for the keyframes of an editor's timeline."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyboarder.board.sound import PlacedClip

Curve = NDArray[np.float64]  # A time on the board for each of some moments, or a factor for each.

DUCK_ATTACK, DUCK_RELEASE = 0.25, 0.8  # The seconds that a clip takes to fall before a line, and to rise after it.
_DUCKED = 0.25  # How loud a clip that ducks is under dialogue: 12 dB less.
_LAST_FADE = 0.5  # The seconds of fade for music that outlasts the board.


def gain(placed: PlacedClip, board_end: float, times: Curve, ducked: Curve | float) -> Curve:
    """With its level and its fades. `ducked` is from `ducking`."""
    clip = placed.clip
    factors = np.full(len(times), 10 ** (clip.gain / 20))
    if clip.fade_in:
        factors *= ramp(times - placed.start, clip.fade_in)
    if clip.fade_out:
        factors *= ramp(placed.end - times, clip.fade_out)
    if clip.track == "music" and placed.end > board_end + _LAST_FADE:
        factors *= ramp(board_end - times, _LAST_FADE)
    return factors * ducked if clip.ducks and clip.track != "dialogue" else factors


def ducking(clips: Sequence[PlacedClip], times: Curve) -> Curve | float:
    """How far the dialogue among these clips lowers those that duck."""
    depth: Curve | float = 0.0
    for line in clips:
        if line.clip.track == "dialogue":
            falling = ramp(times - line.start + DUCK_ATTACK, DUCK_ATTACK)
            depth = np.maximum(depth, falling * ramp(line.end + DUCK_RELEASE - times, DUCK_RELEASE))
    return 1 - (1 - _DUCKED) * depth


def turning_points(placed: PlacedClip, clips: Sequence[PlacedClip], board_end: float) -> list[tuple[float, float]]:
    """Each time at which the clip's gain may turn, with the gain. `clips` are all that are heard on the board."""
    clip, start, end = placed.clip, placed.start, min(placed.end, board_end)
    lines = [line for line in clips if line.clip.track == "dialogue"] if clip.ducks else []
    turns = {start + clip.fade_in, placed.end - clip.fade_out, board_end - _LAST_FADE}
    turns.update(t for line in lines for t in (line.start - DUCK_ATTACK, line.start, line.end, line.end + DUCK_RELEASE))
    times = np.array([start, *sorted(time for time in turns if start < time < end), end])
    return list(zip(times.tolist(), gain(placed, board_end, times, ducking(lines, times)).tolist(), strict=True))


def ramp(seconds: Curve, length: float) -> Curve:
    return np.clip(seconds, 0, length) / length
