"""The shipped configuration: trains the story encoder and the order embedding over frozen SigLIP."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from storyboarder.errors import StoryboarderError
from storyboarder.inference import english
from storyboarder.inference.checkpoint import WIDTH
from storyboarder.progress import Report
from storyboarder.sources.cnsi.coherence import coherence_of
from storyboarder.sources.cnsi.encoder import ORDER_MODEL, STORY_MODEL, STORY_WEIGHT, passage_texts
from storyboarder.story.entities import PATTERNS
from storyboarder.training.cnsi.loss import mine_negatives, order_loss, order_violation
from storyboarder.training.cnsi.networks import OrderNetwork, ResidualStoryNetwork
from storyboarder.training.data import (
    CaptionedPicture,
    IllustratedStory,
    across_albums,
    as_typed,
    hold_out,
    pictures_in,
    read_rows,
    require_pictures,
)
from storyboarder.training.features import Features
from storyboarder.training.fitting import Log, Schedule, Trainer, training_run
from storyboarder.training.onnx_export import export

_STEPS = 5  # sentences a story


@dataclass(frozen=True)
class Stories:
    sentences: Tensor  # (stories, 5, 768)
    story: Tensor  # (stories, 768)
    coherence: Tensor  # (stories, 64)
    captions: Tensor  # (stories, 5, 768): each true photo's caption, standing in for the photo
    held_out: Tensor  # (stories,)


@dataclass(frozen=True)
class Photos:
    captions: Tensor  # (photos, 768)
    pictures: Tensor  # (photos, 768)
    held_out: Tensor  # (photos,)


def train(data: Path, out: Path, limit: int | None, seed: int, report: Report, log: Log) -> None:
    out.mkdir(parents=True, exist_ok=True)
    features = Features(report)
    photos = read_photos(data / "photos/train.jsonl", data / "photos/train", features)
    stories = read_stories(data / "vist/train.jsonl", limit, features, report)
    log(f"{len(stories.story):,} stories and {len(photos.pictures):,} photos, a tenth of each held out")
    with training_run(seed, log, *vars(stories).values(), *vars(photos).values()) as trainer:
        story_network = fit_story(stories, photos.pictures, trainer).cpu()
        with torch.no_grad():
            queries = story_network(stories.sentences, stories.story, stories.coherence)[~stories.held_out]
        order_network = fit_order(photos, queries.flatten(0, 1), trainer)
        export_story(story_network, out / STORY_MODEL)
        export_order(order_network, out / ORDER_MODEL)
    log(f"Wrote {out / STORY_MODEL} and {out / ORDER_MODEL}")


def read_stories(path: Path, limit: int | None, features: Features, report: Report) -> Stories:
    captioned = (s for s in read_rows(path, IllustratedStory) if len(s.captions) == _STEPS and all(s.captions))
    chosen = across_albums(captioned)[:limit]
    usable = [(story, as_typed(story)) for story in chosen]
    held_out = torch.tensor(hold_out([story.album for story in chosen], path))
    if english.install(report) is None:
        raise StoryboarderError(f"Training needs the coherence vector, but {english.why_missing()}.")

    texts = [[*passage_texts(sentences), *(c[0] for c in story.captions)] for story, sentences in usable]
    vectors = torch.from_numpy(features.encode([text for row in texts for text in row]))
    sentence, whole, captions = vectors.view(len(usable), 2 * _STEPS + 1, -1).split([_STEPS, 1, _STEPS], dim=1)
    patterns = np.stack([coherence_of(sentences)[0] for _, sentences in usable])
    return Stories(sentence, whole[:, 0], torch.from_numpy(patterns), captions, held_out)


def read_photos(path: Path, folder: Path, features: Features) -> Photos:
    rows, files = [row for row in read_rows(path, CaptionedPicture) if row.captions], pictures_in(folder)
    stems = [row.picture for row in rows]
    require_pictures(stems, files, path)
    held_out = torch.tensor(hold_out(stems, path))
    captions = features.encode([row.captions[0] for row in rows])
    pictures = features.pictures([files[stem] for stem in stems])
    return Photos(torch.from_numpy(captions), torch.from_numpy(pictures), held_out)


def fit_story(data: Stories, pictures: Tensor, trainer: Trainer) -> ResidualStoryNetwork:
    """Teaches each query to rank real pictures as its true photo's caption does.

    The paper's loss needs the true photos, which are not to be had. Regressing onto the captions instead
    drags every query towards the average caption, and halves recall on real pictures.
    """
    network = ResidualStoryNetwork(data.sentences[~data.held_out].mean(dim=(0, 1)), STORY_WEIGHT)
    captions = (data.captions - data.captions[~data.held_out].mean(dim=(0, 1))).to(trainer.device)
    pictures = pictures.to(trainer.device)

    def loss(rows: Tensor) -> Tensor:
        queries = network(*(part[rows].to(trainer.device) for part in (data.sentences, data.story, data.coherence)))
        # A caption is surer of its pictures than a story's sentence can be, so its softmax is sharper.
        wanted = (3 * _standardised(captions[rows].flatten(0, 1) @ pictures.T)).softmax(dim=-1)
        return functional.cross_entropy(1.5 * _standardised(queries.flatten(0, 1) @ pictures.T), wanted)

    trainer.fit("Story encoder", network, loss, data.held_out, Schedule(epochs=12, batch=32))
    # Captions are only a stand-in: a quarter of the residual is the most that costs nothing on real story pictures.
    network.residual.output.weight.data *= 0.25
    return network


def fit_order(data: Photos, queries: Tensor, trainer: Trainer) -> OrderNetwork:
    """The paper's hinge on captioned photos. They are few, so story queries also learn cosine's ranking."""
    torch.manual_seed(trainer.seed)
    network = OrderNetwork(queries.mean(dim=0), data.pictures[~data.held_out].mean(dim=0))

    def loss(rows: Tensor) -> Tensor:
        batch = data.captions[rows], queries[torch.randint(len(queries), rows.shape)], data.pictures[rows]
        captions, asked, pictures = (part.to(trainer.device) for part in batch)
        lower, upper = network(torch.cat([captions, asked]), pictures)
        paired, free = lower.chunk(2)
        scores = -order_violation(free[:, None], upper)
        taught = functional.mse_loss(_standardised(scores), _standardised(asked @ pictures.T))
        return taught + order_loss(paired, upper, mine_negatives(rows, torch.ones_like(rows))) / len(rows) * 10

    trainer.fit("Order embedding", network, loss, data.held_out, Schedule(epochs=12, batch=32, rate=1e-4))
    return network


def export_story(network: ResidualStoryNetwork, path: Path) -> None:
    inputs = {"sentences": torch.ones(1, 5, WIDTH), "story": torch.ones(1, WIDTH), "coherence": torch.ones(1, PATTERNS)}
    export(network, inputs, ["queries"], {"sentences": {1: "steps"}, "queries": {1: "steps"}}, path)


def export_order(network: OrderNetwork, path: Path) -> None:
    inputs = {"queries": torch.ones(2, WIDTH), "pictures": torch.ones(3, WIDTH)}
    axes = {"queries": {0: "n"}, "lower": {0: "n"}, "pictures": {0: "m"}, "upper": {0: "m"}}
    export(network, inputs, ["lower", "upper"], axes, path)


def _standardised(scores: Tensor) -> Tensor:
    return functional.layer_norm(scores, scores.shape[-1:], eps=1e-9)
