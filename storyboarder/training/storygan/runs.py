"""The training loop, which ends on time, reports as it goes, and carries on from its checkpoint."""

import math
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor

from storyboarder import heap
from storyboarder.errors import StoryboarderError, reason
from storyboarder.files import replacing
from storyboarder.training.fitting import Log

_REPORT_EVERY, _SAVE_EVERY = 30, 120  # Seconds.
_UNREADABLE = (OSError, RuntimeError, ValueError, KeyError, EOFError, pickle.UnpicklingError)


class Stateful(Protocol):
    """A network or an optimiser, whose state can be saved."""

    def state_dict(self) -> Any: ...

    def load_state_dict(self, state: Any, /) -> object: ...


@dataclass
class Run:
    """The limits on a run's length, and how far it has got. It ends at whichever limit comes first."""

    minutes: float
    max_steps: int | None = None
    steps: int = 0
    seconds: float = 0

    @property
    def progress(self) -> float:
        return max(self.seconds / 60 / self.minutes, self.steps / self.max_steps if self.max_steps else 0)

    def part(self, share: float) -> "Run":
        return Run(self.minutes * share, self.max_steps and max(1, round(self.max_steps * share)))


@dataclass(frozen=True)
class Checkpoint:
    """A file that holds the state of `parts` and how far the run had got."""

    path: Path
    settings: dict[str, Any]  # A file that was saved with other settings is refused.
    parts: Sequence[Stateful]

    def save(self, run: Run) -> None:
        parts = [part.state_dict() for part in self.parts]
        with replacing(self.path) as temporary, temporary.open("wb") as file:
            torch.save({"settings": self.settings, "run": (run.steps, run.seconds), "parts": parts}, file)

    def resume(self, run: Run) -> None:
        if not self.path.exists():
            return
        try:
            state = torch.load(self.path, "cpu", weights_only=True)
            if state["settings"] != self.settings:
                raise ValueError("it was trained with other settings")
            for part, own in zip(self.parts, state["parts"], strict=True):
                part.load_state_dict(own)
            run.steps, run.seconds = state["run"]
        except _UNREADABLE as error:
            raise StoryboarderError(
                f"Cannot carry on from {self.path} ({reason(error)}); delete it, or choose another folder."
            ) from error


def saved_settings(path: Path) -> dict[str, Any]:
    """A checkpoint's. It is empty if the file is missing or damaged, which `Checkpoint.resume` deals with."""
    with suppress(*_UNREADABLE):
        return dict(torch.load(path, "cpu", weights_only=True)["settings"])
    return {}


def run_steps(
    run: Run, step: Callable[[], Mapping[str, Tensor]], checkpoint: Checkpoint, show: Callable[[], None], log: Log
) -> None:
    """`step` returns its losses, and `show` writes a sample sheet. Ctrl+C stops it once the step in hand is saved."""
    began, reported, saved = time.monotonic() - run.seconds, -math.inf, run.seconds
    recent: list[Mapping[str, Tensor]] = []

    def report() -> None:
        show()
        with suppress(BrokenPipeError):  # A supervisor that was killed reads no more, and the run must still be saved.
            log(_summary(run, recent))
        recent.clear()
        heap.trim()

    with _deferred_interrupt() as interrupted:
        while run.progress < 1 and not interrupted.is_set():
            recent.append(step())
            run.steps, run.seconds = run.steps + 1, time.monotonic() - began
            if run.seconds > saved + _SAVE_EVERY:
                saved = run.seconds
                checkpoint.save(run)
            if run.seconds > reported + _REPORT_EVERY:
                reported = run.seconds
                report()
        if run.seconds > saved:
            checkpoint.save(run)
        if recent:
            report()


def _summary(run: Run, losses: Sequence[Mapping[str, Tensor]]) -> str:
    """The window reads how far a run has got from the start of this line."""
    means = {name: torch.stack([own[name] for own in losses if name in own]).mean() for name in losses[-1]}
    figures = ", ".join(f"{name} {mean:.4f}" for name, mean in means.items())
    return f"{min(run.progress, 1):.0%}, step {run.steps:,}: {figures}"


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Holds Ctrl+C back until the block ends, since it would leave an optimiser half updated."""
    interrupted = threading.Event()
    before = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)
    if interrupted.is_set():
        raise KeyboardInterrupt
