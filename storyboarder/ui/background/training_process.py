"""Runs `storyboarder train storygan` for the window, which must never import torch itself."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, QTimer, Signal

from storyboarder.sources.storygan.training_run import STOPPED

Outcome = Literal["finished", "stopped", "failed"]
_STEP = re.compile(r"(\d+)%, step ([\d,]+):")  # The command prints this once it has written a sample sheet.
_STOP_PATIENCE_MS, _QUIT_PATIENCE_MS = 60_000, 10_000


class TrainingProcess(QObject):
    """One run at a time. Closing its input asks it to save and stop, so it also stops if the app is killed."""

    said = Signal(str)  # A line from before or after the steps.
    stepped = Signal(int, int)  # The per cent done, and the steps taken in all.
    ended = Signal(str, str)  # An `Outcome`, and for a failure its cause.

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self.is_stopping, self._last_line = False, ""
        self._process = QProcess(self)
        self._process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        self._process.readyRead.connect(self._read)
        self._process.finished.connect(self._finished)
        self._process.errorOccurred.connect(self._could_not_start)
        self._deadline = QTimer(self, singleShot=True, interval=_STOP_PATIENCE_MS)
        self._deadline.timeout.connect(self._process.kill)

    @property
    def is_running(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    def start(self, boards: Path, out: Path, options: Sequence[str]) -> None:
        """It carries on from the checkpoint in `out`, if there is one."""
        self.is_stopping, self._last_line = False, ""
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONPATH", os.pathsep.join(sys.path))
        environment.insert("PYTHONIOENCODING", "utf-8")
        self._process.setProcessEnvironment(environment)
        command = ["train", "storygan", "--data", str(boards.absolute()), "-o", str(out.absolute()), "--supervised"]
        self._process.start(sys.executable, ["-P", "-m", "storyboarder", *command, *options])

    def stop(self) -> None:
        if self.is_running and not self.is_stopping:
            self.is_stopping = True
            self._process.closeWriteChannel()
            self._deadline.start()

    def close(self) -> None:
        """Waits a little for the checkpoint. A kill leaves the one before it whole."""
        self.blockSignals(True)
        self.stop()
        if self.is_running and not self._process.waitForFinished(_QUIT_PATIENCE_MS):
            self._process.kill()
            self._process.waitForFinished()

    def _read(self) -> None:
        while self._process.canReadLine():
            line = bytes(self._process.readLine().data()).decode(errors="replace").strip()
            if step := _STEP.match(line):
                self._last_line = ""
                self.stepped.emit(int(step[1]), int(step[2].replace(",", "")))
            elif line:
                self._last_line = line
                self.said.emit(line)

    def _finished(self, code: int, status: QProcess.ExitStatus) -> None:
        self._deadline.stop()
        self._read()
        has_crashed = status == QProcess.ExitStatus.CrashExit
        if not (code or has_crashed):
            self.ended.emit("finished", "")
        elif self.is_stopping and (has_crashed or code == STOPPED):
            self.ended.emit("stopped", "")
        elif has_crashed or not self._last_line:
            self.ended.emit(
                "failed", "Training ended early, perhaps short of memory; resume it, or try a smaller size."
            )
        else:
            self.ended.emit("failed", self._last_line)

    def _could_not_start(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.ended.emit("failed", f"Cannot start {sys.executable}; run `storyboarder doctor`.")
