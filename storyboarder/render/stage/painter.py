"""Draws a staging, from any thread.

The work is done in a process of its own. A driver that crashes or hangs then costs only that process, and building
meshes never holds the window's interpreter.
"""

import atexit
import threading
from typing import Any

from PIL import Image

from storyboarder.child_process import LOST, Child
from storyboarder.errors import StageUnavailable, StoryboarderError
from storyboarder.render.stage.messages import Driver, Quality, RenderRequest, StageLook
from storyboarder.stage.staging import Blocking, Staging

__all__ = [
    "MAX_SIDE",
    "StagePainter",
    "StageUnavailable",
    "known_failure",
    "opengl_driver",
    "render_staging",
    "why_unavailable",
]

MAX_SIDE = 4096  # pixels
_PATIENCE = 120  # Seconds without an answer. A busy machine can take one minute over its first large frame.
_SERVER = "storyboarder.render.stage.server"
_ATTEMPTS = 3  # A first failure may be bad luck. After a second, OpenGL in software is tried, where there is one.
_TRIAL = RenderRequest(Staging(Blocking("room")), 32, 18)
_DRIVER_FAILS = (
    "The OpenGL driver crashes or hangs on the 3-D stage; update the graphics driver, and start the app again."
)


class StagePainter:
    """Starts the rendering process when it is first needed, and again if it is lost. Calls take turns."""

    def __init__(self) -> None:
        self.patience: float = _PATIENCE
        self._process: Child | None = None
        self._driver: Driver | None = None
        self._failure: str | None = None  # Why the stage has been given up for this run.
        self._lost_last_frame = False  # One frame that cannot be drawn is no reason to give up the rest; two are.
        self._has_drawn = False
        self._uses_software = False
        self._is_closed = False
        self._turn = threading.Lock()

    @property
    def process_id(self) -> int | None:
        return self._process.id if self._process else None

    @property
    def failure(self) -> str | None:
        return self._failure

    def render(self, request: RenderRequest) -> Image.Image:
        if not (1 <= request.width <= MAX_SIDE and 1 <= request.height <= MAX_SIDE):
            raise ValueError(f"a frame's sides must be from 1 to {MAX_SIDE} pixels")
        return Image.frombytes("RGB", (request.width, request.height), self._ask(request), "raw", "RGBX")

    def driver(self) -> Driver:
        if self._failure or not self._driver:
            self._ask(None)
        assert self._driver
        return self._driver

    def why_unavailable(self) -> str | None:
        """It draws one small frame, since a driver may start well and crash at its first real work."""
        if not (self._has_drawn or self._failure):
            try:
                self.render(_TRIAL)
            except StoryboarderError as error:
                self._failure = str(error)
        return self._failure

    def close(self) -> None:
        """Ends the process for good. It may be called while another thread is waiting for a frame."""
        self._is_closed = True
        if process := self._process:
            process.kill()
        with self._turn:
            self._stop()

    def _ask(self, request: RenderRequest | None) -> Any:
        """With no request, it only sees that the process has started."""
        with self._turn:
            for attempt in range(_ATTEMPTS):
                if self._failure or self._is_closed:
                    break
                self._uses_software |= attempt == _ATTEMPTS - 1
                try:
                    process = self._process or self._start()
                    if request is None:
                        return None
                    process.send(request)
                    pixels = self._receive(process)
                    self._lost_last_frame, self._has_drawn = False, True
                    return pixels
                except StageUnavailable as error:
                    self._stop()
                    self._failure = str(error)
                except LOST:
                    self._stop()
            if self._is_closed:
                raise StageUnavailable("The 3-D stage has been closed; start the app again.")
            if request is None or self._lost_last_frame:
                self._failure = self._failure or _DRIVER_FAILS
            self._lost_last_frame = True
            raise StageUnavailable(self._failure or _DRIVER_FAILS)

    def _start(self) -> Child:
        self._process = process = Child(_SERVER, {"LIBGL_ALWAYS_SOFTWARE": "1"} if self._uses_software else None)
        self._driver = self._receive(process)
        return process

    def _receive(self, process: Child) -> Any:
        answer = process.receive(self.patience)
        if isinstance(answer, StoryboarderError):
            raise answer
        return answer

    def _stop(self) -> None:
        if process := self._process:
            process.close()
        self._process = None


_shared = StagePainter()
atexit.register(_shared.close)


def render_staging(
    staging: Staging,
    width: int,
    height: int,
    look: StageLook = "colour",
    moment: float = 0,
    quality: Quality = "final",
    backdrop: bytes | None = None,
) -> Image.Image:
    """An RGB picture. `moment` runs from 0 to 1 over the camera's move. Without OpenGL it raises StageUnavailable."""
    return _shared.render(RenderRequest(staging, width, height, look, moment, quality, backdrop))


def why_unavailable() -> str | None:
    """The cause and the remedy, or None if the stage can be drawn. Only the first call waits, for OpenGL to start."""
    return _shared.why_unavailable()


def known_failure() -> str | None:
    """As `why_unavailable`, but from what has happened so far, so it never waits."""
    return _shared.failure


def opengl_driver() -> Driver:
    """Without OpenGL it raises StageUnavailable."""
    return _shared.driver()
