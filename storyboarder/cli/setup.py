"""storyboarder setup"""

import sys
from argparse import Namespace

from storyboarder.cli.console import Meter, say
from storyboarder.cli.index import read_large_and_report
from storyboarder.errors import StoryboarderError
from storyboarder.inference import bundled, checkpoint, device_setting, english, model_files, model_setting, voice_files
from storyboarder.inference.checkpoint import BASE
from storyboarder.inference.siglip import PictureTower, TextTower
from storyboarder.library.large.cost import SUGGESTION, estimate_cost, in_bytes
from storyboarder.library.large.indexing import get_model


def run(arguments: Namespace) -> None:
    meter = Meter()
    if arguments.model == "base":
        _go_back()
    damaged = model_files.damaged_files(BASE) + voice_files.damaged_files()
    if (arguments.model or model_setting.chosen()) == "large":
        damaged += model_files.damaged_files(checkpoint.LARGE)
    for path in damaged:
        say(f"{path} is damaged, and will be replaced.")
    if arguments.siglip:
        checkpoint.checkpoint_in(arguments.siglip).copy_from(arguments.siglip, meter)
    model_files.repair(BASE, meter)
    device_setting.forget_trials()
    TextTower(meter)
    device = PictureTower(meter).device
    say(f"The picture model is ready, on the {device}.")
    if english.install(meter):
        say("spaCy's English pipeline is ready.")
    else:
        say(f"Drafts will go without the coherence vector: {english.why_missing()}.")
    if readers := voice_files.READERS if arguments.voices else voice_files.downloaded():
        for reader in readers:
            voice_files.fetch(reader, meter)
        say(f"{len(readers)} of the {len(voice_files.READERS)} voices are ready.")
    for path in bundled.damaged_files():
        raise bundled.damage_error(path)

    if arguments.model == "large" and model_setting.chosen() != "large":
        _choose_large(device.is_gpu)
    if model_setting.chosen() == "large":
        get_model(meter)
        if read_large_and_report():
            say("The large picture model is ready, and the library uses it.")
    elif device.is_gpu and model_setting.chosen() is None:
        say(SUGGESTION)


def _choose_large(has_gpu: bool) -> None:
    """States the cost first. At a terminal, it then asks."""
    cost = estimate_cost(has_gpu)
    say("The large picture model costs:")
    for kind, amount in cost.rows():
        say(f"  {kind:<14}{amount}")
    if cost.shortage:
        raise StoryboarderError(cost.shortage)
    say("The base model serves until it has read every picture. `storyboarder setup --model base` goes back.")
    if sys.stdin.isatty():
        print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in {"y", "yes"}:
            say("The library keeps the base model.")
            return
    model_setting.choose("large")


def _go_back() -> None:
    model_setting.choose("base")
    say("The library uses the base model.")
    if stored := checkpoint.LARGE.size_on_disk():
        say(f"To free the large model's {in_bytes(stored)}, delete {checkpoint.LARGE.folder()}.")
