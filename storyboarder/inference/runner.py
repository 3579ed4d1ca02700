"""Runs a model on the best device: a GPU that has passed a trial, or else the CPU."""

import json
import platform
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import onnxruntime as ort
from filelock import FileLock

from storyboarder.errors import StoryboarderError, reason
from storyboarder.files import replacing
from storyboarder.inference import device_setting, devices, graphics_card
from storyboarder.inference.device_setting import AUTOMATIC, NAMES, TRIALS_FILE
from storyboarder.inference.device_trial import Array, Inputs, Verdict, run_checked, run_trial, samples_for
from storyboarder.inference.devices import Device, Model, cpu_session, gpu_session
from storyboarder.inference.vectors import Vectors
from storyboarder.paths import home
from storyboarder.progress import Progress, Report, silent


class ModelRunner:
    """Runs one model, an input at a time and from any thread. If its GPU fails, it carries on on the CPU.

    `name` keys the remembered trials. `model_for` gives the model that suits a device. `unsuited` has the keys of the
    GPUs that cannot run it.
    """

    def __init__(
        self,
        name: str,
        model_for: Callable[[Device], Model],
        report: Report = silent,
        threads: int = 0,
        unsuited: Collection[str] = (),
    ):
        self._name, self._model_for, self._report, self._threads = name, model_for, report, threads
        self._gpu_lock = threading.Lock()  # DirectML allows one run at a time.
        choice = device_setting.chosen()
        gpus = [gpu for gpu in devices.offered_gpus() if choice in (AUTOMATIC, gpu.key)]
        faults = []
        if not gpus and choice not in (AUTOMATIC, "cpu"):
            faults.append(f"{NAMES[choice]} is not in this build of ONNX Runtime")
        for gpu in gpus:
            fault = "cannot run it" if gpu.key in unsuited else self._open_gpu(gpu, must_be_faster=choice == AUTOMATIC)
            if not fault:
                return
            faults.append(f"{gpu.name} {fault}")
        self._open_cpu("; ".join(faults))

    def run(self, one: Vectors) -> Vectors:
        """The model's output for one input. Neither has a batch axis."""
        output: Vectors = self.run_named({self.session.get_inputs()[0].name: one[None]})[0][0]
        return output

    def run_named(self, inputs: Inputs, outputs: list[str] | None = None) -> list[Array]:
        """The outputs with these names, or all."""
        with self._gpu_lock:
            if (gpu := self.device).is_gpu:
                try:
                    return run_checked(self.session, inputs, outputs)
                except Exception as error:  # The runtime's errors share no narrower base.
                    self._open_cpu(f"{gpu.name} failed: {reason(error)}")
                    with _trials_lock():  # It may only have been short of memory, so the next launch tries it again.
                        _remember(self._trial_key(gpu), None)
        return run_checked(self.session, inputs, outputs)

    def _open_cpu(self, fallback: str) -> None:
        self.session = cpu_session(self._model_for(Device()), self._threads)
        self.device = Device(fallback=fallback)

    def _open_gpu(self, gpu: Device, must_be_faster: bool) -> str:
        """Return why the GPU is not to be used, or nothing once it is open."""
        key = self._trial_key(gpu)
        try:
            with _trials_lock():  # Two trials at once would spoil each other's timings.
                verdict = _recall(key)
                if verdict is None:
                    self._report(Progress(f"Trying {gpu.name}"))
                    verdict = run_trial(gpu, self._model_for(gpu), self._model_for(Device()))
                    _remember(key, verdict)
                if verdict.fault or (must_be_faster and not verdict.is_faster):
                    return verdict.fault or "is no faster here"
                # If a new driver aborts this process, no verdict is left and the next launch starts with a trial.
                _remember(key, None)
                session = gpu_session(self._model_for(gpu), gpu)
                run_checked(session, samples_for(session)[0])
                _remember(key, verdict)
        except Exception as error:  # Even no room for the GPU's larger file must leave the CPU working.
            return f"did not start: {reason(error)}"
        self.session, self.device = session, gpu
        return ""

    def _trial_key(self, gpu: Device) -> str:
        """A verdict holds while the model, the runtime, the system and an NVIDIA card's driver are the same."""
        card = graphics_card.nvidia_card() if gpu.key == "cuda" else None
        return f"{self._name} on {gpu.name}, ONNX Runtime {ort.__version__}, {platform.platform()}, {card or ''}"


def _trials_lock() -> FileLock:
    return FileLock(home() / "device-trials.lock")


def _recall(key: str) -> Verdict | None:
    with suppress(KeyError, TypeError):
        return Verdict(**_read_trials()[key])
    return None


def _remember(key: str, verdict: Verdict | None) -> None:
    trials = {other: stored for other, stored in _read_trials().items() if other != key}
    if verdict:
        trials[key] = asdict(verdict)
    with suppress(StoryboarderError), replacing(home() / TRIALS_FILE) as temporary:
        temporary.write_text(json.dumps(trials, indent=2))


def _read_trials() -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((home() / TRIALS_FILE).read_bytes()))
    return {}
