"""Fits a board to a running time, by stretching or squeezing the panels whose durations the user has not set."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from storyboarder.board import edits, sound_edits
from storyboarder.board.model import Board
from storyboarder.board.panel import LONGEST
from storyboarder.board.sound import TAIL
from storyboarder.board.timing import SLACK
from storyboarder.errors import StoryboarderError

_STEPS = 10  # Fitted durations are whole tenths of a second, as the window shows them.
# The least that a panel lasts, and the pause after a beat's last word, in seconds. The second pair is a last resort.
_COMFORTABLE, _TIGHTEST = (1.0, TAIL), (0.5, 0.0)


def fit(board: Board, seconds: float) -> Board:
    """The panels keep their proportions, except that none cuts a line short. Raises if that cannot be done."""
    board = unfit(board)
    natural = {entry.panel.id: entry.duration for entry in board.entries if not entry.panel.duration}
    room = seconds - _set_time(board)
    if not natural and abs(room) > SLACK:
        raise _cannot_fit(seconds, f"every duration is set, and they come to {_said(board.duration)}", "free some")
    floors = _floors(board, *_COMFORTABLE)
    if sum(floors) > _STEPS * room + SLACK:
        floors = _floors(board, *_TIGHTEST)
    if sum(floors) > _STEPS * room + SLACK:
        parts = "its set durations, lines and shots" if _set_time(board) else "its lines and shots"
        raise _cannot_fit(seconds, f"{parts} need {_said(shortest_time(board))}", "cut or shorten some")
    durations = _shared_out(room, list(natural.values()), floors) if natural else []
    if max(durations, default=0) > LONGEST:
        raise _cannot_fit(seconds, f"a panel would last over {_said(LONGEST)}", "add panels")
    by_id = dict(zip(natural, durations, strict=True))
    board = edits.update(board, by_id, lambda panel: replace(panel, fitted=by_id[panel.id]))
    for placed in board.placed_clips:
        if placed.clip.track == "dialogue" and placed.end > seconds + SLACK:
            raise _cannot_fit(seconds, f"“{placed.clip.name}” would run on to {_said(placed.end)}", "trim or move it")
    return board


def unfit(board: Board) -> Board:
    return edits.change(board, [panel.id for panel in board.panels if panel.fitted], fitted=None)


def shortest_time(board: Board) -> float:
    """The least that `fit` can bring its panels to, in seconds."""
    board = unfit(board)
    return _set_time(board) + sum(_floors(board, *_TIGHTEST)) / _STEPS


def _set_time(board: Board) -> float:
    return sum(panel.duration or 0 for panel in board.panels)


def _floors(board: Board, least: float, pause: float) -> list[int]:
    """For each panel with no set duration, the fewest steps that it may last."""
    needed = {beat: seconds + pause for beat, seconds in _line_times(board).items()}
    for panel in board.panels:
        needed[panel.beat] = needed.get(panel.beat, 0) - (panel.duration or 0)
    free = [panel.beat for panel in board.panels if not panel.duration]
    counts = Counter(free)
    return [math.ceil(_STEPS * max(least, needed[beat] / counts[beat]) - SLACK) for beat in free]


def _line_times(board: Board) -> Mapping[str, float]:
    """Dialogue that lies within its beat stays so, even if it does not hold the beat."""
    times = sound_edits.speech_times(board)
    ends = {panel.beat: end for panel, end in zip(board.panels, board.starts[1:], strict=True)}
    for placed in board.placed_clips:
        clip = placed.clip
        if clip.track == "dialogue" and clip.beat and placed.end <= ends[clip.beat]:
            times[clip.beat] = max(times.get(clip.beat, 0), clip.offset + clip.length)
    return times


def _shared_out(seconds: float, weights: Sequence[float], floors: Sequence[int]) -> list[float]:
    """In proportion to the weights, but none under its floor."""
    steps = math.floor(_STEPS * seconds + SLACK)
    left, weight_left, exact = float(steps), sum(weights), [0.0] * len(weights)
    # Those that reach their floors first take their shares first, and the rest divide what is left.
    for index in sorted(range(len(weights)), key=lambda index: -floors[index] / weights[index]):
        exact[index] = max(floors[index], left * weights[index] / weight_left)
        left, weight_left = left - exact[index], weight_left - weights[index]
    whole = [math.floor(share + SLACK) for share in exact]
    for index in sorted(range(len(whole)), key=lambda index: whole[index] - exact[index])[: steps - sum(whole)]:
        whole[index] += 1
    durations = [count / _STEPS for count in whole]
    durations[-1] = round(durations[-1] + max(0, seconds - steps / _STEPS), 6)  # It takes any odd part of a step.
    return durations


def _cannot_fit(seconds: float, cause: str, remedy: str) -> StoryboarderError:
    return StoryboarderError(
        f"The board cannot be fitted to {_said(seconds)}: {cause}; {remedy}, or choose another length."
    )


def _said(seconds: float) -> str:
    return f"{round(seconds, 2):g} s"
