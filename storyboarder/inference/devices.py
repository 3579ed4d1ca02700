"""The devices that ONNX Runtime can use, and how to open a session on each."""

import contextlib
import io
from dataclasses import dataclass, field
from pathlib import Path

import onnxruntime as ort

from storyboarder.inference.device_setting import NAMES

# Windows builds that trace through the system ignore ORT_DISABLE_TELEMETRY, and have only this switch.
ort.disable_telemetry_events()

Model = Path | bytes  # An ONNX file, or its content.
_FATAL_ONLY = 4  # This is a log severity. Failures are reported once, in our words.


@dataclass(frozen=True)
class Device:
    """Where a model runs. The default is the CPU."""

    key: str = "cpu"  # This is the value that STORYBOARDER_DEVICE gives it.
    provider: str = "CPUExecutionProvider"
    options: dict[str, str] = field(default_factory=dict)
    fallback: str = ""  # This says why a GPU that was offered or chosen is not in use.

    @property
    def is_gpu(self) -> bool:
        return self.key != "cpu"

    @property
    def name(self) -> str:
        return NAMES[self.key]

    def __str__(self) -> str:
        return f"{self.name} ({self.fallback})" if self.fallback else self.name


GPUS = (
    Device("cuda", "CUDAExecutionProvider"),
    Device("directml", "DmlExecutionProvider"),
    Device("coreml", "CoreMLExecutionProvider", {"ModelFormat": "MLProgram", "RequireStaticInputShapes": "1"}),
)


def offered_gpus() -> list[Device]:
    """Those that this build of the runtime supports, though their drivers or libraries may be missing."""
    return [gpu for gpu in GPUS if gpu.provider in ort.get_available_providers()]


def cpu_session(model: Model, threads: int = 0) -> ort.InferenceSession:
    """Each run uses `threads`, or else every core."""
    return ort.InferenceSession(model, _session_options(threads), providers=[Device().provider])


def gpu_session(model: Model, gpu: Device) -> ort.InferenceSession:
    """A session that takes one input at a time. A bad driver can abort the process, so try it elsewhere first."""
    options = _session_options(threads=0)
    options.log_severity_level = _FATAL_ONLY
    ort.set_default_logger_severity(_FATAL_ONLY)
    # CoreML aborts on a transformer whose batch size is free, and DirectML is faster when it is fixed.
    options.add_free_dimension_override_by_name("batch", 1)
    options.enable_mem_pattern = gpu.key != "directml"  # DirectML does not support it.
    with contextlib.redirect_stdout(io.StringIO()):  # The runtime prints, and our output may be JSON.
        if gpu.provider == "CUDAExecutionProvider":
            ort.preload_dlls()
        session = ort.InferenceSession(model, options, providers=[(gpu.provider, gpu.options)], enable_fallback=0)
    if gpu.provider not in session.get_providers():
        raise RuntimeError("its driver or libraries are missing")
    return session


def _session_options(threads: int) -> ort.SessionOptions:
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads must not spin, because drafting and indexing share the cores.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options
