"""storyboarder doctor"""

import importlib.util
import platform
from argparse import Namespace
from importlib.metadata import version

import onnxruntime

from storyboarder import paths, system
from storyboarder.audio.devices import describe_speakers
from storyboarder.cli.console import Meter, show
from storyboarder.errors import StoryboarderError
from storyboarder.inference import (
    bundled,
    checkpoint,
    device_setting,
    english,
    graphics_card,
    model_files,
    model_setting,
    voice_files,
)
from storyboarder.inference.devices import Device, offered_gpus
from storyboarder.inference.siglip import PictureTower, TextTower
from storyboarder.library.catalogue import read_folders
from storyboarder.library.large.cost import SUGGESTION, estimate_cost
from storyboarder.progress import counted
from storyboarder.render.stage.painter import opengl_driver, why_unavailable


def run(arguments: Namespace) -> None:
    _row("Storyboarder", f"{version('storyboarder')}, Python {platform.python_version()}, {platform.platform()}")
    _row("Home", paths.home())
    _row("Bundled models", paths.TRAINED_MODELS)
    for path in bundled.damaged_files():
        _row("Damaged", bundled.damage_error(path))
    _row("ONNX Runtime", onnxruntime.__version__)
    damaged = model_files.damaged_files(checkpoint.BASE)
    has_gpu = _show_devices(has_model=checkpoint.BASE.is_present() and not damaged)
    absent = "not downloaded; it is on first use, or run `storyboarder setup`"
    _row("Picture model", checkpoint.BASE.folder() if checkpoint.BASE.is_present() or damaged else absent)
    if model_setting.chosen() == "large":
        damaged += model_files.damaged_files(checkpoint.LARGE)
        _row("Large model", _large_model_state())
    elif has_gpu:
        _row("Large model", SUGGESTION)
    for path in damaged:
        _row("Damaged", f"{path} is damaged; run `storyboarder setup` to replace it.")
    _row("English", english.find() or english.why_missing())
    if system.missing_libraries(window=True):
        _row("Window", system.qt_failure(window=True, detail=""))
    else:
        _row("Window", "ready" if system.has_display() else "no display; `storyboarder draft` needs none")
    _row("OpenGL", why_unavailable() or opengl_driver())
    _show_sound()
    folders = read_folders()
    for folder in folders:
        _row("Library", f"{folder.path}: {counted(folder.pictures, 'picture')}{'' if folder.online else ', offline'}")
    if not folders:
        _row("Library", "empty; run `storyboarder index FOLDER`")


def _large_model_state() -> str:
    if not checkpoint.LARGE.is_present():
        return "chosen, but missing; run `storyboarder setup`"
    if unread := estimate_cost().pictures:
        return f"chosen, with {counted(unread, 'picture')} to read before it serves; run `storyboarder setup`"
    return f"in use, from {checkpoint.LARGE.folder()}"


def _show_devices(has_model: bool) -> bool:
    """Returns whether pictures are encoded on a GPU."""
    try:
        pictures, text = _devices(has_model)
    except StoryboarderError as error:
        _row("Device", error)
        return False
    _row("Device", _describe(pictures))
    if text != pictures:
        _row("Text device", _describe(text))
    if not pictures.is_gpu and device_setting.chosen() != "cpu":
        _row("GPU", graphics_card.advice([gpu.key for gpu in offered_gpus()]))
    return pictures.is_gpu


def _show_sound() -> None:
    _row("Sound", describe_speakers())
    if importlib.util.find_spec("piper") is None:
        _row("Voices", "they do not run on this system; record the lines, or import them")
    else:
        count = f"{len(voice_files.downloaded())} of {len(voice_files.READERS)} downloaded"
        _row("Voices", f"{count}; each is on first use, or run `storyboarder setup --voices`")
    for path in voice_files.damaged_files():
        _row("Damaged", f"{path} is damaged; run `storyboarder setup` to replace it.")


def _devices(has_model: bool) -> tuple[Device, Device]:
    """Where the picture tower and the text tower run."""
    choice = device_setting.chosen()
    if choice == "cpu" or (choice == device_setting.AUTOMATIC and not offered_gpus()):
        return Device(), Device()
    if has_model:
        return PictureTower(Meter()).device, TextTower(Meter()).device
    untried = Device(fallback="a GPU is tried once the picture model is ready")
    return untried, untried


def _describe(device: Device) -> str:
    return f"{device}, {'float' if device.is_gpu else 'int8'}"


def _row(name: str, finding: object) -> None:
    show(f"{name:<15}{finding}")
