"""The share of 200 real boards on which a model of the cartoon loses a lasting fact that it is told only once.

python benchmarks/storygan_memory.py STORIES.jsonl SCREENPLAY [MODEL.onnx...] [--cache FILE]

A board is two VIST stories of one album, or twenty panels from the start of a scene. No such model trains on text.
One that does not carry its state is told everything again after every five panels.
"""

import pickle
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper
from onnx.utils import Extractor

from storyboarder.board import story_edits
from storyboarder.board.model import Board
from storyboarder.board.request import FrameRequest
from storyboarder.directing.cartoon.director import CartoonDirector
from storyboarder.importing.importer import import_file
from storyboarder.inference.devices import cpu_session
from storyboarder.paths import TRAINED_MODELS
from storyboarder.progress import silent
from storyboarder.sources.resources import Resources
from storyboarder.sources.storygan.facts import LASTING, NONE, facts_of, sentence_vectors
from storyboarder.sources.storygan.model import NEXT_STATE, StoryGan
from storyboarder.sources.storygan.painting import setups_for
from storyboarder.sources.storygan.setups import Setup
from storyboarder.sources.storygan.training_run import MODEL
from storyboarder.story.model import Story
from storyboarder.training.data import IllustratedStory, as_typed, read_rows

PROSE_BOARDS, SCRIPT_BOARDS, SCRIPT_PANELS = 150, 50, 20


class Recall(NamedTuple):
    """One fact that is in a frame, and that the frame's own sentence does not give."""

    is_lost: bool
    others_told: int  # How many other facts have been told in the panels since it was.


def prose_boards(path: Path) -> Iterator[list[FrameRequest]]:
    albums = defaultdict(list)
    for story in read_rows(path, IllustratedStory):
        albums[story.album].append(as_typed(story))
    for first, second, *_ in [stories for stories in albums.values() if len(stories) > 1][:PROSE_BOARDS]:
        board = story_edits.set_text(Board(Story(split="lines")), "\n".join(first + second))
        yield [entry.request for entry in board.entries]


def script_boards(path: Path) -> Iterator[list[FrameRequest]]:
    """No two overlap."""
    requests = [entry.request for entry in import_file(path, Board()).board.entries]
    starts = [0]
    for index in range(1, len(requests) - SCRIPT_PANELS):
        if index >= starts[-1] + SCRIPT_PANELS and requests[index].beat.scene != requests[index - 1].beat.scene:
            starts.append(index)
    return (requests[start : start + SCRIPT_PANELS] for start in starts[:SCRIPT_BOARDS])


def directed(stories: Path, screenplay: Path) -> list[list[Setup]]:
    """The first choice of set-up for each panel of each board, as the app makes it."""
    resources, boards = Resources(silent), []
    for requests in (*prose_boards(stories), *script_boards(screenplay)):
        director = CartoonDirector(resources.analyser(requests, "Generating")[0])
        setups = setups_for(director, [replace(request, wanted=True) for request in requests], 1, 0)
        boards.append([own[0] for own in setups.values()])
    return boards


class Memory:
    """The part of a model's file that ends in the facts named from the gist. Nothing need be painted to read them."""

    def __init__(self, path: Path):
        self._model, whole = StoryGan(path), onnx.load(path)
        (named,) = (node.output[0] for node in whole.graph.node if node.op_type == "ArgMax")
        whole.graph.output.append(helper.make_tensor_value_info(named, TensorProto.INT64, [None] * 3))
        inputs = [given.name for given in whole.graph.input if given.name != "wanted"]
        part = Extractor(whole).extract_model(inputs, [named, NEXT_STATE] if self._model.remembers else [named])
        self._session = cpu_session(part.SerializeToString())

    def recalls(self, board: list[Setup], rng: np.random.Generator) -> Iterator[Recall]:
        model, words, state = self._model, self._model.vocabulary, None
        padded = board + board[-1:] * (-len(board) % model.length)
        told_once, ends = sentence_vectors(padded, words), np.cumsum([len(values) for values in words.values()])
        others_told: Counter[str] = Counter()
        for start in range(0, len(board), model.length):
            part = slice(start, start + model.length)
            sentences = told_once[part] if model.remembers else sentence_vectors(padded[part], words)
            (named,), *states = self._session.run(None, model.inputs(sentences[None], model.noise(1, rng), state))
            state = next(iter(states), None)
            for setup, sentence, recalled in zip(board[part], sentences, named, strict=False):
                given = dict(zip(words, np.split(sentence, ends[:-1]), strict=True))
                told, facts = [name for name in LASTING if given[name].any()], facts_of(setup)
                for name, value in zip(LASTING, recalled, strict=True):
                    others_told[name] = 0 if name in told else others_told[name] + len(told)
                    if name not in told and facts[name] != NONE:
                        yield Recall(words[name][value] != facts[name], others_told[name])


def report(path: Path, boards: list[list[Setup]]) -> None:
    memory, rng = Memory(path), np.random.default_rng(0)
    recalls = [list(memory.recalls(board, rng)) for board in boards]
    is_lost = np.array([any(recall.is_lost for recall in own) for own in recalls])
    prose, script = is_lost[:PROSE_BOARDS].sum(), is_lost[PROSE_BOARDS:].sum()
    print(
        f"{path}: {is_lost.mean():.1%} of {len(boards)} boards lose a fact ({prose} of prose, {script} of the script)"
    )
    lost, others = np.array([recall for own in recalls for recall in own]).T
    for name, among in {"no": others == 0, "1 to 9": (others > 0) & (others < 10), "10 or more": others >= 10}.items():
        print(f"  With {name} other facts told since: {lost[among].sum()} of {among.sum():,} facts lost")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("stories", type=Path)
    parser.add_argument("screenplay", type=Path)
    parser.add_argument("models", type=Path, nargs="*", default=[TRAINED_MODELS / MODEL])
    parser.add_argument("--cache", type=Path, help="keeps the directed boards, which take most of the time")
    arguments = parser.parse_args()
    if arguments.cache and arguments.cache.exists():
        boards = pickle.loads(arguments.cache.read_bytes())
    else:
        boards = directed(arguments.stories, arguments.screenplay)
        if arguments.cache:
            arguments.cache.write_bytes(pickle.dumps(boards))
    for path in arguments.models:
        report(path, boards)


if __name__ == "__main__":
    main()
