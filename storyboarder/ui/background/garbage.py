"""Keeps full garbage collections off a feature. One would stall the window for a good part of a second."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEVER = 2**30


def freeze() -> None:
    """No collection walks what exists now. Boards hold no cycles, so they are freed all the same."""
    gc.collect(1)
    gc.freeze()


@contextmanager
def no_full_collections() -> Iterator[None]:
    young, middle, old = gc.get_threshold()
    gc.set_threshold(young, middle, _NEVER)
    try:
        yield
    finally:
        gc.set_threshold(young, middle, old)
