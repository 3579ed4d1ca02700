"""The paper's configuration: fits BL, NSI and CNSI. Sizes that the paper leaves out are its authors' code's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from storyboarder.analysis.entities import PATTERNS
from storyboarder.training.cnsi.loss import mine_negatives, order_loss
from storyboarder.training.cnsi.manifest import PICTURE_MODEL, SENTENCE_MODEL, STORY_MODELS
from storyboarder.training.cnsi.networks import OrderedStoryNetwork, PictureEncoder, SentenceEncoder
from storyboarder.training.fitting import Schedule, Trainer
from storyboarder.training.onnx_export import export


class Configuration(NamedTuple):
    """The sizes of the paper's networks, and the schedule of each phase of training."""

    width: int = 1024
    layers: Sequence[int] = (512, 512, 1024)
    captions: Schedule = Schedule(epochs=15, batch=128, patience=3, clip=2)
    sentences: Schedule = Schedule(epochs=20, batch=128, patience=3, clip=2)
    stories: Schedule = Schedule(epochs=150, batch=32, patience=10)
    word_dropout: float = 0
    update_bias: float = 0  # Where the sentence GRU's update gate starts, in log-odds.


# For a few thousand sentences and one core. It was chosen on held-out training albums.
NARROW = Configuration(
    width=128,
    layers=(128, 128, 128),
    captions=Schedule(epochs=6, batch=64, rate=3e-3, patience=3, clip=2),
    sentences=Schedule(epochs=5, batch=64, patience=2, clip=2),
    stories=Schedule(epochs=20, batch=32, rate=2e-3, patience=3),
    word_dropout=0.3,
    update_bias=2,
)


@dataclass(frozen=True)
class Pairs:
    """Sentences, each with its true picture."""

    sentences: list[Tensor]  # Word numbers.
    pictures: Tensor  # (pairs,): rows of the features
    held_out: Tensor  # (pairs,)


@dataclass(frozen=True)
class Corpus:
    """All the training data, as tensors."""

    words: int
    word_vectors: Tensor | None  # (words, any width)
    features: Tensor  # (pictures, features): the CNN's, once for each distinct picture
    captions: Pairs
    stories: Pairs  # Story after story.
    lengths: Tensor  # (stories,)
    coherence: Tensor  # (stories, 64)
    axes: Tensor | None = None  # (features, n): the only directions in which the features are to be believed


class Baseline(nn.Module):
    """BL, the paper's baseline, which scores a sentence alone against a picture."""

    def __init__(self, corpus: Corpus, configuration: Configuration):
        super().__init__()
        width, dropout, update_bias = configuration.width, configuration.word_dropout, configuration.update_bias
        self.sentence = SentenceEncoder(corpus.words, width, corpus.word_vectors, dropout, update_bias)
        self.picture = PictureEncoder(corpus.features.mean(dim=0), corpus.axes, width)


@dataclass(frozen=True)
class Networks:
    """The three trained models."""

    baseline: Baseline
    stories: dict[str, OrderedStoryNetwork]  # NSI and CNSI

    def export(self, folder: Path) -> None:
        sentence, picture = self.baseline.sentence, self.baseline.picture
        words = {"words": torch.zeros(3, dtype=torch.int64)}
        export(sentence, words, ["sentence"], {"words": {0: "words"}}, folder / SENTENCE_MODEL)
        features = {"features": torch.ones(2, len(picture.centre))}
        export(picture, features, ["pictures"], {"features": {0: "n"}, "pictures": {0: "n"}}, folder / PICTURE_MODEL)
        story = {"sentences": torch.ones(1, 5, picture.out_features), "coherence": torch.ones(1, PATTERNS)}
        steps = {"sentences": {1: "steps"}, "queries": {1: "steps"}}
        for name, network in self.stories.items():
            export(network, story, ["queries"], steps, folder / STORY_MODELS[name])


def fit(corpus: Corpus, configuration: Configuration, trainer: Trainer) -> Networks:
    baseline = Baseline(corpus, configuration)
    _fit_pairs("Stage 1", baseline, corpus.captions, corpus.features, configuration.captions, trainer)
    _fit_pairs("BL", baseline, corpus.stories, corpus.features, configuration.sentences, trainer)

    # Stage 2 learns on BL's vectors, frozen, as in the authors' code; the paper says end to end.
    with torch.no_grad():
        texts, size = corpus.stories.sentences, configuration.sentences.batch
        sentences = torch.cat([baseline.sentence.batch(texts[i : i + size]).cpu() for i in range(0, len(texts), size)])
        pictures = baseline.picture.cpu()(corpus.features)
    stories = {}
    for name in STORY_MODELS:
        torch.manual_seed(trainer.seed)
        stories[name] = OrderedStoryNetwork(sentences, configuration.layers, coherent=name == "CNSI")
        _fit_stories(name, stories[name], corpus, sentences, pictures, configuration.stories, trainer)
    return Networks(baseline, stories)


def _fit_pairs(
    name: str, network: Baseline, pairs: Pairs, features: Tensor, schedule: Schedule, trainer: Trainer
) -> None:
    def loss(rows: Tensor) -> Tensor:
        shown = pairs.pictures[rows]
        queries = network.sentence.batch([pairs.sentences[row] for row in rows.tolist()])
        pictures = network.picture(features[shown].to(trainer.device))
        return order_loss(queries, pictures, mine_negatives(shown, torch.ones_like(shown)))

    trainer.fit(name, network, loss, pairs.held_out, schedule)


def _fit_stories(
    name: str,
    network: OrderedStoryNetwork,
    corpus: Corpus,
    sentences: Tensor,
    pictures: Tensor,
    schedule: Schedule,
    trainer: Trainer,
) -> None:
    pairs_of = torch.arange(len(sentences)).split(corpus.lengths.tolist())

    def loss(rows: Tensor) -> Tensor:
        # The GRUs read from left to right, so padding at the end reaches no real step.
        pairs = pad_sequence([pairs_of[row] for row in rows.tolist()], batch_first=True, padding_value=-1)
        queries = network(sentences[pairs].to(trainer.device), corpus.coherence[rows].to(trainer.device))
        real = pairs >= 0
        shown = corpus.stories.pictures[pairs[real]]
        negatives = mine_negatives(shown, corpus.lengths[rows])
        return order_loss(queries[real], pictures[shown].to(trainer.device), negatives)

    trainer.fit(name, network, loss, corpus.stories.held_out[corpus.lengths.cumsum(0) - 1], schedule)
