"""A corpus for the paper's networks from stories that come without their photos, by way of SigLIP."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from storyboarder.inference import model_files, vocabulary
from storyboarder.inference.checkpoint import BASE, WEIGHTS
from storyboarder.inference.token_embeddings import TokenEmbeddings
from storyboarder.inference.vectors import Vectors, unit
from storyboarder.progress import Report
from storyboarder.training.data import CaptionedPicture, IllustratedStory, captions_in
from storyboarder.training.features import Features

_WORD_WIDTH = 300


def captioned_stories(stories: Sequence[IllustratedStory]) -> list[IllustratedStory]:
    """The stories whose photos all have captions, album after album in a fixed shuffle.

    An album's stories share their photos, so a limit in this order leaves the fewest captions to encode.
    """
    captions = captions_in(stories)
    kept = [
        story.model_copy(update={"captions": [captions[stem] for stem in story.pictures]})
        for story in stories
        if captions.keys() >= set(story.pictures)
    ]
    # The digest is read backwards, since its first byte decides which albums are held out.
    return sorted(kept, key=lambda story: hashlib.sha256(story.album.encode()).digest()[::-1])


def picture_vectors(
    photos: Sequence[CaptionedPicture], files: Mapping[str, Path], missing: Mapping[str, list[str]], report: Report
) -> dict[str, Vectors]:
    """By stem: the photos' vectors, and a stand-in for each missing photo, made from its first caption.

    SigLIP keeps texts and pictures apart, so the caption is moved by the mean gap from a caption to its photo.
    """
    features = Features(report)
    pictures = features.pictures([files[photo.picture] for photo in photos])
    gap = (pictures - features.encode([photo.captions[0] for photo in photos])).mean(axis=0)
    stand_ins = features.encode([captions[0] for captions in missing.values()]) + gap
    return dict(zip([*missing, *(photo.picture for photo in photos)], [*stand_ins, *pictures], strict=True))


def word_vectors(words: Iterable[str], report: Report) -> Vectors:
    """(words, at most 300): the mean of each word's token vectors, on their principal axes, with entries near 1."""
    table = TokenEmbeddings(model_files.checkpoint_file(BASE, WEIGHTS, report))
    tokens = vocabulary.Vocabulary(model_files.vocabulary_file(report))
    # Within a sentence, a word's first token takes in the space before it.
    vectors = unit(np.stack([table.look_up(tokens.ids(f" {word}")).mean(axis=0) for word in words]))
    projected = (vectors - vectors.mean(axis=0)) @ principal_axes(vectors, _WORD_WIDTH)
    return np.asarray(unit(projected) * projected.shape[1] ** 0.5, np.float32)


def principal_axes(vectors: Vectors, count: int) -> Vectors:
    """(width, at most count): the directions in which the vectors vary most. Few vectors span few directions."""
    axes = np.linalg.eigh(np.cov(vectors, rowvar=False))[1]
    return np.asarray(axes[:, ::-1][:, : min(count, len(vectors) - 1)], np.float32).copy()
