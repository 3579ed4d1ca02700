"""storyboarder train"""

import subprocess
import sys
from argparse import Namespace
from dataclasses import replace

from storyboarder.cli.console import Meter, say
from storyboarder.cli.supervision import stop_when_input_ends
from storyboarder.errors import StoryboarderError
from storyboarder.inference import bundled
from storyboarder.sources.storygan.training_run import why_no_training

_PAPER_OPTIONS = ("captions", "story_file", "pictures", "cnn", "glove", "stand_ins", "test")


def run(arguments: Namespace) -> None:
    if arguments.model == "stage":
        _stage(arguments)
    elif arguments.model == "body":
        _body(arguments)
    elif arguments.model == "sizes":
        _sizes(arguments)
    elif arguments.model == "surroundings":
        _surroundings(arguments)
    elif arguments.model == "faces":
        _faces(arguments)
    elif arguments.model == "storygan":
        _storygan(arguments)
    elif arguments.paper:
        _paper(arguments)
    else:
        _cnsi(arguments)
    bundled.update_digests(arguments.out)


def _stage(arguments: Namespace) -> None:
    from storyboarder.training.starter_library import write_starter
    from storyboarder.training.word_vectors import write_words

    arguments.out.mkdir(parents=True, exist_ok=True)
    write_words(arguments.out, Meter())
    write_starter(arguments.out, Meter())


def _body(arguments: Namespace) -> None:
    from storyboarder.training.body.bake import bake

    bake(arguments.data, arguments.out)


def _sizes(arguments: Namespace) -> None:
    from storyboarder.training.shot_sizes import train

    train(arguments.data, arguments.out, Meter(), say)


def _surroundings(arguments: Namespace) -> None:
    from storyboarder.inference.siglip import TextTower
    from storyboarder.training.surroundings import write_probe

    write_probe(arguments.out, TextTower(Meter()))


def _faces(arguments: Namespace) -> None:
    _require_torch()
    from storyboarder.training.faces.training import train

    train(arguments.data, arguments.teacher, arguments.out, arguments.steps, arguments.seed, Meter(), say)


def _storygan(arguments: Namespace) -> None:
    _require_torch()
    if arguments.supervised:
        stop_when_input_ends()
    from storyboarder.training.storygan.presets import network_config_for, options_for, world_named
    from storyboarder.training.storygan.runs import Run
    from storyboarder.training.storygan.training import train

    world = world_named(arguments.data, arguments.pictures, arguments.seed, Meter())
    warm_up = not arguments.no_warm_up
    given = {name: value for name in ("variant", "size", "width") if (value := getattr(arguments, name))}
    config = replace(network_config_for(world, arguments.paper, warm_up), **given)
    options = options_for(world, config, arguments.batch, warm_up)
    train(world, config, options, Run(arguments.minutes, arguments.steps), arguments.out, arguments.seed, say)


def _cnsi(arguments: Namespace) -> None:
    if stray := next((option for option in _PAPER_OPTIONS if getattr(arguments, option)), None):
        raise StoryboarderError(f"--{stray.replace('_', '-')} is only for the paper's networks; add --paper.")
    if arguments.data is None:
        raise StoryboarderError("Training CNSI needs stories and photos; give their folder with --data.")
    _require_torch()
    from storyboarder.training.cnsi.shipped import train

    train(arguments.data, arguments.out, arguments.stories, arguments.seed, Meter(), say)


def _paper(arguments: Namespace) -> None:
    captions, stories, pictures = arguments.captions, arguments.story_file, list(arguments.pictures)
    if arguments.data and not captions:
        captions = [arguments.data / "photos/train.jsonl"]
        pictures.append(arguments.data / "photos/train")
    if arguments.stand_ins and arguments.cnn:
        raise StoryboarderError("With --stand-ins, SigLIP takes the CNN's place; leave --cnn out.")
    if arguments.data and not stories and arguments.stand_ins:
        stories = [arguments.data / "vist/train.jsonl"]
    elif arguments.data and not stories:
        stories = [arguments.data / "books/train.jsonl"]
        pictures.append(arguments.data / "books/train-pictures")
    if not (captions and stories and pictures):
        raise StoryboarderError(
            "The paper's networks need data; give --data, or --captions, --story-file and --pictures."
        )
    if missing := next((path for path in arguments.test or () if not path.is_file()), None):
        raise StoryboarderError(f"There is no file {missing} to test on; check the path.")
    _require_torch()
    from storyboarder.training.cnsi.cnn import load_cnn
    from storyboarder.training.cnsi.experiment import Experiment, train

    experiment = Experiment(
        captions, stories, pictures, arguments.glove, arguments.stories, arguments.seed, arguments.stand_ins
    )
    train(experiment, lambda: load_cnn(arguments.cnn, Meter(), say), arguments.out, Meter(), say)
    if arguments.test:
        test_stories, test_captions = arguments.test
        options = [f"--captions={test_captions}", f"--paper={arguments.out}", *(f"--pictures={p}" for p in pictures)]
        # In a process of its own: evaluation loads FAISS, whose OpenMP clashes with torch's.
        command = [sys.executable, "-m", "storyboarder", "evaluate", "--captioned", *options, "--", test_stories]
        if subprocess.run(command).returncode:
            raise StoryboarderError(
                "The models are trained but not measured; mend that and run `storyboarder evaluate`."
            )


def _require_torch() -> None:
    if lacking := why_no_training():
        raise StoryboarderError(lacking)
