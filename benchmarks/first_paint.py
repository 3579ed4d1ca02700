"""Times the first launch, from starting Python to a painted window with the sample board in it.

    python benchmarks/first_paint.py [CHECKOUT...]

Each CHECKOUT, such as the last release's, is a baseline. The versions take turns, each time in an empty home.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

_RUNS = 9
_REPORT = "print([time.time(), time.thread_time()], flush=True)"
_EMPTY_WINDOW = f"""
import time
from PySide6.QtWidgets import QApplication, QMainWindow
application, window = QApplication([]), QMainWindow()
window.show()
application.processEvents()
{_REPORT}
"""
_APP = f"""
import os, time
from PySide6.QtWidgets import QApplication
def paint(application):
    (window,) = (widget for widget in application.topLevelWidgets() if widget.isVisible())
    while not window.document.board.panels:
        application.processEvents()
        time.sleep(0.001)
    application.processEvents()
    {_REPORT}
    window.stop_work()
    os._exit(0)
QApplication.exec = paint
from storyboarder.cli import main
main([])
"""


def launch(code: str, checkout: Path, bytecode: str) -> tuple[float, float]:
    """Seconds by the clock, and of the GUI thread's CPU time."""
    with tempfile.TemporaryDirectory() as home:
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "STORYBOARDER_HOME": home, "HF_HUB_OFFLINE": "1"}
        environment |= {"PYTHONPATH": str(checkout), "PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        start = time.time()
        command = [sys.executable, "-P", "-c", code]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    if done.returncode:
        sys.exit(f"{checkout} did not show the sample board.\n{done.stderr}")
    painted, cpu = json.loads(done.stdout)
    return painted - start, cpu


def main(*checkouts: str) -> None:
    here = Path(__file__).resolve().parents[1]
    versions = {"This code": (_APP, here), **{name: (_APP, Path(name).resolve()) for name in checkouts}}
    versions["An empty window"] = _EMPTY_WINDOW, here
    with tempfile.TemporaryDirectory() as bytecode:
        # The first round is not counted. It compiles the source, as installing does.
        _, *rounds = ([launch(*version, bytecode) for version in versions.values()] for _ in range(1 + _RUNS))
    for name, runs in zip(versions, zip(*rounds, strict=True), strict=True):
        clock, cpu = map(median, zip(*runs, strict=True))
        print(f"{name}: {clock:.2f} s; {cpu:.2f} s of the GUI thread's CPU")


if __name__ == "__main__":
    main(*sys.argv[1:])
