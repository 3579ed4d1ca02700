"""storyboarder setup"""

from argparse import Namespace

from storyboarder.cli.console import Meter, say
from storyboarder.inference import bundled, checkpoint, device_setting, english, model_files, voice_files
from storyboarder.inference.siglip import PictureTower, TextTower


def run(arguments: Namespace) -> None:
    meter = Meter()
    for path in model_files.damaged_files() + voice_files.damaged_files():
        say(f"{path} is damaged, and will be replaced.")
    if arguments.siglip:
        checkpoint.copy_from(arguments.siglip, meter)
    model_files.repair(meter)
    device_setting.forget_trials()
    TextTower(meter)
    say(f"The picture model is ready, on the {PictureTower(meter).device}.")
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
