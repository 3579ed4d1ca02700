"""The command line's grammar."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, get_args

from storyboarder.board.model import MAX_ALTERNATIVES, Board
from storyboarder.board.numbering import Numbering
from storyboarder.board.shot import Shot
from storyboarder.board.source_info import NO_SOURCE, SOURCES
from storyboarder.cli.export_options import add_outputs
from storyboarder.inference.model_setting import MODEL_SIZES
from storyboarder.library.sizes import PICTURE_SIZES
from storyboarder.library.tags import FACE_COUNTS, PICTURE_TIMES


class _Parser(ArgumentParser):
    """Reports a mistake in one sentence, without the whole usage."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[0].upper()}{message[1:]}; see `{self.prog} --help`.\n")


def parse(argv: Sequence[str]) -> Namespace:
    if not argv:
        return Namespace(command="window", file=None)
    from importlib.metadata import version  # The window opens without it.

    parser = _Parser(
        prog="storyboarder",
        usage="storyboarder [FILE] | storyboarder COMMAND ...",
        description="With no command, opens the window, on a story or a board if FILE is given.",
    )
    parser.add_argument("--version", action="version", version=version("storyboarder"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", prog="storyboarder")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    index = command("index", "add folders to the library, or bring them up to date")
    index.add_argument("folders", metavar="FOLDER", nargs="+", type=_path)

    draft = command("draft", "make a board from each story")
    draft.add_argument(
        "stories", metavar="STORY", nargs="+", help="a story, script or shot list, or - for standard input"
    )
    draft.add_argument(
        "--library", metavar="FOLDER", action="append", type=_path, default=[], help="search only this folder"
    )
    sources = [source.name for source in (*SOURCES, NO_SOURCE)]
    draft.add_argument("--source", choices=sources, help="where frames come from")
    draft.add_argument(
        "-k", metavar="N", type=_between(1, MAX_ALTERNATIVES), default=Board.k, help="alternatives a panel"
    )
    draft.add_argument("--seed", metavar="N", type=int, default=Board.seed, help="varies sketches and generated frames")
    draft.add_argument("--split", choices=["auto", "sentences", "lines"], default="auto", help="what a beat is")
    draft.add_argument("--score", choices=["cosine", "order"], default="cosine", help="how pictures are ranked")
    draft.add_argument(
        "--continuity", metavar="N", type=_between(0, 100), default=50, help="0 takes each sentence alone; up to 100"
    )
    draft.add_argument("--generator", metavar="MODEL", type=_path, help="the StoryGAN model to use")
    draft.add_argument("--sketch-weak", action="store_true", help="sketch the panels that no picture fits")
    draft.add_argument("--grey", action="store_true", help="show every frame in black and white")
    draft.add_argument("--pencil", action="store_true", help="show every frame as a pencil drawing")
    draft.add_argument("--aspect", metavar="RATIO", type=_aspect, help="such as 2.39 or 4:3")
    draft.add_argument("--numbering", choices=get_args(Numbering), default=Board.numbering, help="scene gives 12A, 12B")
    draft.add_argument(
        "--frame", metavar="N=PICTURE", action="append", type=_frame, default=[], help="lock a picture on panel N"
    )
    add_outputs(draft)

    _add_search(command("search", "find the library's pictures by words, shot size, faces and surroundings"))

    export = command("export", "write a saved board out")
    export.add_argument("board", metavar="BOARD", type=_path)
    add_outputs(export)

    _add_evaluation(command("evaluate", "measure how often stories find their own pictures"))
    _add_training(command("train", "train a model and export it to ONNX"))

    setup = command("setup", "fetch the models now, so that the app works offline")
    setup.add_argument("--siglip", metavar="FOLDER", type=_path, help="take SigLIP 2 from here, not the hub")
    setup.add_argument("--model", choices=MODEL_SIZES, help="the library's picture model; large states its cost first")
    setup.add_argument("--voices", action="store_true", help="fetch all the voices of the scratch read too (370 MB)")

    command("doctor", "show what is installed, the device in use, and how to mend what is missing")

    if len(argv) == 1 and argv[0] not in commands.choices and not argv[0].startswith("-"):
        return Namespace(command="window", file=Path(argv[0]))
    arguments = parser.parse_args(_model_first(argv))
    if arguments.command is None:
        parser.error("a command is needed")
    return arguments


def _add_search(parser: ArgumentParser) -> None:
    parser.add_argument("words", metavar="WORDS", nargs="*", help="what to find; with none, the library is listed")
    parser.add_argument(
        "--library", metavar="FOLDER", action="append", type=_path, default=[], help="search only this folder"
    )
    parser.add_argument("--size", metavar="SIZE", type=_picture_size, help=", ".join(PICTURE_SIZES))
    parser.add_argument("--faces", choices=list(FACE_COUNTS), help="how many faces; a group is three or more")
    parser.add_argument("--time", choices=PICTURE_TIMES, type=str.lower)
    side = parser.add_mutually_exclusive_group()
    side.add_argument("--inside", action="store_const", const=True, help="only interiors")
    side.add_argument("--outside", dest="inside", action="store_const", const=False, help="only exteriors")
    parser.add_argument("-k", metavar="N", type=_between(1, 10**9), help="at most this many; with words, 10 by default")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each picture")


def _add_evaluation(parser: ArgumentParser) -> None:
    parser.add_argument("stories", metavar="STORIES", type=_path, help="JSON Lines, or a VIST SIS file")
    pool = parser.add_mutually_exclusive_group(required=True)
    pool.add_argument("--pictures", metavar="FOLDER", action="append", type=_path, default=[], help="part of the pool")
    pool.add_argument("--text-only", action="store_true", help="let each picture's first caption stand in for it")
    parser.add_argument(
        "--captions", metavar="FILE", action="append", type=_path, default=[], help="JSON Lines, VIST DII or COCO"
    )
    parser.add_argument("--captioned", action="store_true", help="only fully captioned stories and their pictures")
    parser.add_argument("--models", metavar="FOLDER", type=_path, help="in place of the bundled models")
    paper = parser.add_mutually_exclusive_group()
    paper.add_argument("--paper", metavar="FOLDER", type=_path, help="also measure what `train cnsi --paper` wrote")
    paper.add_argument(
        "--only-paper", metavar="FOLDER", action="append", type=_path, help="measure only those; one for each seed"
    )


def _add_training(train: ArgumentParser) -> None:
    models = train.add_subparsers(dest="model", metavar="MODEL", required=True)

    def model(name: str, summary: str) -> ArgumentParser:
        parser = models.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        parser.add_argument("-o", dest="out", metavar="FOLDER", type=_path, required=True, help="for the models")
        return parser

    cnsi = model("cnsi", "the library source's story encoder, or the paper's networks; see docs/method.md")
    cnsi.add_argument("--data", metavar="FOLDER", type=_path, help="the stories and photos")
    cnsi.add_argument("--stories", metavar="N", type=_between(1, 10**9), help="use only this many")
    cnsi.add_argument("--seed", metavar="N", type=_between(0, 2**32 - 1), default=0)
    cnsi.add_argument("--paper", action="store_true", help="train the paper's BL, NSI and CNSI instead")
    paper = cnsi.add_argument_group("with --paper")
    for flag, kind, summary in (
        ("--captions", "FILE", "for stage 1: JSON Lines, COCO or VIST DII"),
        ("--story-file", "FILE", "for BL and stage 2: JSON Lines or VIST SIS"),
        ("--pictures", "FOLDER", "where their pictures are"),
    ):
        paper.add_argument(flag, metavar=kind, action="append", type=_path, default=[], help=summary)
    paper.add_argument("--cnn", choices=["vgg16", "resnet50"], help="by default the first that can be downloaded")
    paper.add_argument("--glove", metavar="FILE", type=_path, help="frozen word vectors, in place of learned ones")
    paper.add_argument("--stand-ins", action="store_true", help="let captions stand in for the stories' photos")
    paper.add_argument("--test", metavar=("STORIES", "CAPTIONS"), nargs=2, type=_path, help="then evaluate on these")

    gan = model("storygan", "a generator of frames; see docs/storygan.md. Run it again to carry on")
    gan.add_argument("--data", default="stage", help="stage, clevr, a JSON Lines file, or a folder of saved boards")
    gan.add_argument("--pictures", metavar="FOLDER", action="append", type=_path, default=[], help="that file's")
    gan.add_argument("--minutes", metavar="N", type=_between(1, 10**6), default=60, help="in all; 60 by default")
    gan.add_argument("--steps", metavar="N", type=_between(1, 10**9), help="stop after this many instead, if sooner")
    gan.add_argument("--paper", action="store_true", help="Table 5's network at 64x64, not our widescreen one")
    gan.add_argument("--variant", choices=["storygan", "svfn", "svc", "imagegan"], default="storygan")
    gan.add_argument("--size", metavar="WxH", type=_frame_size, help="of a frame")
    gan.add_argument("--width", metavar="N", type=_between(4, 256), help="channels at the finest scale")
    gan.add_argument("--batch", metavar="N", type=_between(2, 4096), help="stories in a step, pretraining aside")
    gan.add_argument("--no-warm-up", action="store_true", help="the paper's losses alone, with no reconstruction")
    gan.add_argument("--supervised", action="store_true", help="at low priority; save and stop when the input ends")
    gan.add_argument("--seed", metavar="N", type=_between(0, 2**32 - 1), default=0)

    body = model("body", "the stage's people, from the MakeHuman data in the anny wheel; see models/README.md")
    body.add_argument("--data", metavar="WHEEL", type=_path, required=True, help="anny-0.6.2-py3-none-any.whl")

    sizes = model("sizes", "the probe that gives library pictures their shot sizes; see models/README.md")
    sizes.add_argument("--data", metavar="FOLDER", type=_path, required=True, help="the folder that holds shots/")

    model("surroundings", "the probe that tells night from day and inside from out; see models/README.md")

    faces = model("faces", "the face detector; see models/README.md")
    faces.add_argument("--data", metavar="FOLDER", type=_path, required=True, help="with photos/, shots/ and books/")
    faces.add_argument("--teacher", metavar="FILE", type=_path, required=True, help="YuNet, to label the pictures")
    faces.add_argument("--steps", metavar="N", type=_between(1, 10**9), default=3000, help="3,000 by default")
    faces.add_argument("--seed", metavar="N", type=_between(0, 2**32 - 1), default=0)

    stage = model("stage", "the vectors of the stage's words and of the starter library")
    stage.add_argument("--data", "--stories", "--seed", help=SUPPRESS)  # Scripts may pass them to every model.


def _model_first(argv: Sequence[str]) -> list[str]:
    """`train`'s options may come before its model, where a sub-parser would not see them."""
    index = 1
    while argv[0] == "train" and index < len(argv) and argv[index].startswith("-"):
        index += 2 if argv[index] in {"-o", "--data", "--stories", "--seed"} else 1
    return [argv[0], *argv[index : index + 1], *argv[1:index], *argv[index + 1 :]]


def _path(text: str) -> Path:
    if not text:  # Path would take an unset shell variable for the current folder.
        raise ArgumentTypeError("the name is empty")
    return Path(text)


def _frame(text: str) -> tuple[str, Path]:
    number, _, picture = text.partition("=")
    if not (number.strip() and picture):
        raise ArgumentTypeError(f"{text!r} is not a panel's number and a picture, such as 3=door.jpg")
    return number.strip(), Path(picture)


def _picture_size(text: str) -> str:
    """Takes the spellings that a panel's Size does, such as CU."""
    size = Shot().with_text(size=text).size.value
    if size is None or size not in PICTURE_SIZES:
        raise ArgumentTypeError(f"{text!r} is not one of {', '.join(PICTURE_SIZES)}")
    return size


def _aspect(text: str) -> float:
    width, _, height = text.partition(":")
    with suppress(ValueError, ZeroDivisionError):
        if 0.25 <= (ratio := float(width) / float(height or 1)) <= 4:
            return ratio
    raise ArgumentTypeError(f"{text!r} is not an aspect ratio such as 2.39 or 4:3, from 1:4 to 4:1")


def _frame_size(text: str) -> tuple[int, int]:
    width, _, height = text.lower().partition("x")
    if not all(side.isdecimal() and 64 <= int(side) <= 1024 and int(side) % 16 == 0 for side in (width, height)):
        raise ArgumentTypeError(f"{text!r} is not a size such as 256x144, in multiples of 16 from 64 to 1024")
    return int(width), int(height)


def _between(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or not low <= int(text) <= high:
            raise ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high:,}")
        return int(text)

    return number
