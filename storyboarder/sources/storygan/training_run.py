"""What the window knows of `storyboarder train storygan` without importing it: what it needs, and what it writes."""

import importlib.util
import sys

MODEL, CHECKPOINT, SAMPLES = "storygan.onnx", "checkpoint.pt", "samples.png"
STOPPED = 130  # The exit status of a command that was asked to stop.


def why_no_training() -> str | None:
    """The cause and the remedy, if nothing can be trained here."""
    if getattr(sys, "frozen", False):
        return (
            "The bundle cannot train, since it has no torch. Install Storyboarder from its source with the `train` "
            "extra, and train there. The bundle can use the models that it makes."
        )
    if importlib.util.find_spec("torch") is None:
        return f'Training needs torch; in the checkout, run `"{sys.executable}" -m pip install ".[train]"`.'
    return None
