"""Tries a model on a GPU, against the CPU. It runs in a process of its own, since a bad driver can abort or hang."""

import json
import os
import pickle
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import onnxruntime as ort
from numpy.typing import NDArray

from storyboarder.errors import reason
from storyboarder.inference.devices import Device, Model, cpu_session, gpu_session

Array = NDArray[Any]
Inputs = Mapping[str, Array]  # By name.
_TIMEOUT = 180  # This is in seconds. CoreML compiles the model before it runs it.
_TOLERANCE = 0.05  # A result may be off by this share of its length, which is a cosine of 0.999.
_TIMED_RUNS = 5
_TYPICAL_RUNS = 200  # A slow start is spread over this many runs.
# A GPU must clearly win: timings are noisy, and indexing gets more from the CPU than one run at a time does.
_MARGIN = 0.8
_SAMPLE_ROWS = 8  # The length of a free axis, such as StoryGAN's stories. One that is named "batch" is always 1.


@dataclass(frozen=True)
class Verdict:
    """The result of a trial. `fault` is a clause, such as "gave wrong results", or empty if the GPU works."""

    fault: str = ""
    is_faster: bool = False


def run_trial(gpu: Device, gpu_model: Model, cpu_model: Model) -> Verdict:
    """The GPU must agree with the CPU on `gpu_model`. Its speed is set against the CPU's on `cpu_model`."""
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((gpu, gpu_model, cpu_model)),
            capture_output=True,
            timeout=_TIMEOUT,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        return Verdict("hung in a trial")
    # Drivers print to standard output too, before the verdict or after it.
    lines = [line for line in child.stdout.splitlines() if line.startswith(b'{"fault"')]
    return Verdict(**json.loads(lines[-1])) if lines and not child.returncode else Verdict("crashed in a trial")


def run_checked(session: ort.InferenceSession, inputs: Inputs, names: list[str] | None = None) -> list[Array]:
    """The outputs with these names, or all."""
    outputs: list[Array] = session.run(names, inputs)
    if not all(np.isfinite(output).all() for output in outputs):
        raise ArithmeticError("its result is not a number")
    return outputs


def samples_for(session: ort.InferenceSession) -> list[Inputs]:
    """Noise and a slow wave, from -1 to 1. A device that ignores its input cannot get both right."""
    rng, noises, waves = np.random.default_rng(0), dict[str, Array](), dict[str, Array]()
    for given in session.get_inputs():
        shape = [size if isinstance(size, int) else 1 if size == "batch" else _SAMPLE_ROWS for size in given.shape]
        noise = noises[given.name] = rng.uniform(-1, 1, shape).astype(np.float32)
        waves[given.name] = np.sin(np.linspace(0, 40, noise.size)).reshape(shape).astype(np.float32)
        if given.type == "tensor(int64)":  # Whole numbers are indices, so they count up.
            noises[given.name] = waves[given.name] = np.arange(noise.size, dtype=np.int64).reshape(shape)
        elif given.name == "sentences":  # StoryGAN looks up the cartoon's facts in tables, so they must be one-hot.
            for sample in (noises, waves):
                sample[given.name] = np.eye(shape[-1], dtype=np.float32)[sample[given.name].argmax(axis=-1)]
    return [noises, waves]


def _judge(gpu: Device, gpu_model: Model, cpu_model: Model) -> Verdict:
    try:
        outputs, gpu_seconds = _measure(lambda: gpu_session(gpu_model, gpu))
    except Exception as error:  # The runtime's errors share no narrower base.
        return Verdict(f"did not start: {reason(error)}")
    reference = cpu_session(gpu_model)
    for sample, output in zip(samples_for(reference), outputs, strict=True):
        expected = run_checked(reference, sample)[0].astype(np.float32)  # Pixels are bytes, which would wrap round.
        if np.linalg.norm(output - expected) > _TOLERANCE * np.linalg.norm(expected):
            return Verdict("gave wrong results")
    _, cpu_seconds = _measure(lambda: cpu_session(cpu_model))
    return Verdict(is_faster=gpu_seconds < _MARGIN * cpu_seconds)


def _measure(open_session: Callable[[], ort.InferenceSession]) -> tuple[list[Array], float]:
    """The first output for each sample, and the seconds that a typical stretch of work would take, with its start."""
    started = time.perf_counter()
    session = open_session()
    samples = samples_for(session)
    outputs = [run_checked(session, sample)[0] for sample in samples]
    start_up = time.perf_counter() - started
    durations = []
    for _ in range(_TIMED_RUNS):
        started = time.perf_counter()
        run_checked(session, samples[0])
        durations.append(time.perf_counter() - started)
    return outputs, start_up + _TYPICAL_RUNS * statistics.median(durations)


if __name__ == "__main__":
    verdict = _judge(*pickle.load(sys.stdin.buffer))
    print(f"\n{json.dumps(asdict(verdict))}", flush=True)
