"""The stage's painter, and the process that it draws in."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from storyboarder.errors import StageUnavailable
from storyboarder.render.stage.messages import RenderRequest
from storyboarder.render.stage.painter import StagePainter, render_staging, why_unavailable
from storyboarder.stage.camera import Camera
from storyboarder.stage.staging import Blocking, Prop, Staging

ROOM = Staging(Blocking("room", props=(Prop("table"),)))
REQUEST = RenderRequest(ROOM, 64, 36)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It uses Linux's signals or its EGL.")


@pytest.fixture
def painter():
    painter = StagePainter()
    yield painter
    painter.close()


@pytest.mark.parametrize("size", [(1, 1), (33, 90), (4096, 8), (239, 100)])
def test_a_frame_has_the_size_asked_for(size):
    assert why_unavailable() is None
    assert render_staging(ROOM, *size).size == render_staging(ROOM, *size, "grey", quality="draft").size == size


def test_threads_each_get_their_own_frame_and_repeats_are_identical():
    stagings = [replace(ROOM, camera=Camera(roll=roll)) for roll in (0, 20, 40)] * 2
    with ThreadPoolExecutor(6) as pool:
        frames = list(pool.map(lambda staging: render_staging(staging, 64, 36).tobytes(), stagings))
    assert frames[:3] == frames[3:]
    assert len(set(frames)) == 3


def test_a_move_runs_from_the_camera_to_the_end_camera():
    end = Camera((2, 1, 2), lens=50)
    start, middle, last = (render_staging(replace(ROOM, end_camera=end), 64, 36, moment=at) for at in (0, 0.5, 1))
    assert (start, last) == (render_staging(ROOM, 64, 36), render_staging(replace(ROOM, camera=end), 64, 36))
    assert middle not in (start, last)


def test_unknown_names_and_a_camera_with_no_aim_still_give_a_frame():
    odd = Staging(Blocking("nowhere", props=(Prop("nothing"),)), Camera((0, 1, 0), (0, 1, 0), 4))
    assert len(render_staging(odd, 64, 36).getcolors(4096)) > 10


@on_linux
def test_a_process_that_crashes_or_hangs_is_replaced(painter):
    frame = painter.render(REQUEST)
    os.kill(painter.process_id, signal.SIGKILL)
    assert painter.render(REQUEST) == frame

    hung = painter.process_id
    os.kill(hung, signal.SIGSTOP)
    painter.patience = 0.2
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(painter.render, REQUEST)
        time.sleep(0.1)
        painter.patience = 120  # The new process needs longer than that.
        assert waiting.result() == frame
    assert painter.process_id != hung


def test_the_stage_is_given_up_with_a_reason_when_two_frames_running_are_lost(painter):
    def lose_a_frame():
        painter.patience = 0.001
        with pytest.raises(StageUnavailable, match="update the graphics driver"):
            painter.render(RenderRequest(ROOM, 2000, 2000))
        painter.patience = 120

    lose_a_frame()
    assert painter.render(REQUEST).size == (64, 36)
    lose_a_frame()
    lose_a_frame()
    assert "crashes or hangs" in painter.why_unavailable()
    assert painter.process_id is None


def test_a_print_differs_little_from_a_final_frame():
    final, printed = (np.asarray(render_staging(ROOM, 480, 270, quality=q), float) for q in ("final", "print"))
    assert 0 < np.abs(final - printed).mean() < 2


@on_linux
def test_without_a_driver_the_remedy_is_given(painter, monkeypatch, tmp_path):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_DIRS", str(tmp_path))
    assert "libgl1-mesa-dri" in painter.why_unavailable()
    with pytest.raises(StageUnavailable, match="needs OpenGL"):
        painter.render(REQUEST)


@on_linux
def test_the_process_ends_with_an_app_that_is_killed():
    code = (
        "import os; from storyboarder.render.stage.painter import StagePainter;"
        "painter = StagePainter(); painter.driver(); print(painter.process_id, flush=True); os.kill(os.getpid(), 9)"
    )
    status = Path(f"/proc/{int(subprocess.run([sys.executable, '-c', code], stdout=subprocess.PIPE).stdout)}/status")

    def is_running():
        try:
            return "zombie" not in status.read_text()
        except OSError:
            return False

    deadline = time.monotonic() + 30
    while is_running() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running()


def test_a_driver_that_starts_but_cannot_draw_is_found_out_before_any_sketch(painter):
    painter.driver()
    painter.patience = 0.001
    assert "crashes or hangs" in painter.why_unavailable() == painter.failure
