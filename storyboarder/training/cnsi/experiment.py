"""The paper's experiment from files to ONNX models: reads the corpus, trains, and exports."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from storyboarder.analysis.coherence import coherence_of
from storyboarder.errors import StoryboarderError
from storyboarder.files import check_writable, sha256
from storyboarder.inference import english
from storyboarder.inference.vectors import Vectors
from storyboarder.progress import Progress, Report
from storyboarder.training.cache import VectorCache
from storyboarder.training.cnsi import paper
from storyboarder.training.cnsi.cnn import Cnn
from storyboarder.training.cnsi.cnn_outputs import cnn_outputs
from storyboarder.training.cnsi.manifest import CNN_MODEL, MANIFEST, SIGLIP, Manifest
from storyboarder.training.cnsi.siglip_corpus import captioned_stories, picture_vectors, principal_axes, word_vectors
from storyboarder.training.cnsi.vocabulary import Vocabulary, glove_vocabulary, learned_vocabulary, whole_vocabulary
from storyboarder.training.data import (
    CaptionedPicture,
    IllustratedStory,
    captions_in,
    hold_out,
    interleave_albums,
    pictures_in,
)
from storyboarder.training.fitting import Log, best_device, training_run
from storyboarder.training.official import drop_missing_pictures, read_captions, read_stories

_PICTURE_AXES = 128


class Experiment(NamedTuple):
    """The data and the options for one run of the paper's experiment."""

    captions: Sequence[Path]  # For stage 1.
    stories: Sequence[Path]  # For BL's second phase, and stage 2.
    pictures: Sequence[Path]
    glove: Path | None = None
    limit: int | None = None  # The most stories to use.
    seed: int = 0
    stand_ins: bool = False  # Captions stand in for the stories' photos, and SigLIP for the CNN and for GloVe.


class _Data(NamedTuple):
    """The sentences to train on, and their pictures' features."""

    captions: list[IllustratedStory]  # Each is a story of one sentence.
    stories: list[IllustratedStory]
    row_of: dict[str, int]  # By stem.
    features: Vectors
    axes: Vectors | None = None
    cnn: Cnn | None = None  # None where the features are SigLIP's.


def train(experiment: Experiment, load_cnn: Callable[[], Cnn], out: Path, report: Report, log: Log) -> None:
    out.mkdir(parents=True, exist_ok=True)
    check_writable(out / MANIFEST)
    if english.install(report) is None:
        raise StoryboarderError(f"Training needs the coherence vector, but {english.why_missing()}.")
    files = pictures_in(*experiment.pictures)
    photos = [
        row for path in experiment.captions for row in drop_missing_pictures(read_captions(path), files, path, log)
    ]
    if experiment.stand_ins:
        data = _with_stand_ins(experiment, photos, files, report)
    else:
        data = _with_pictures(experiment, photos, files, load_cnn, report, log)
    vocabulary, corpus = _corpus(experiment, data, report)
    encoder = data.cnn.name if data.cnn else SIGLIP
    log(
        f"{len(data.captions):,} captions, {len(data.stories):,} stories of {len(corpus.stories.sentences):,} "
        f"sentences, {len(data.features):,} pictures through {encoder}, {len(vocabulary.words):,} words; "
        "a tenth held out"
    )

    configuration = paper.NARROW if experiment.stand_ins else paper.Configuration()
    inputs = (configuration, data.captions, data.stories, corpus.features, corpus.word_vectors)
    with training_run(experiment.seed, log, *inputs) as trainer:
        networks = paper.fit(corpus, configuration, trainer)
        (out / MANIFEST).unlink(missing_ok=True)
        networks.export(out)
        if data.cnn:
            data.cnn.export(out / CNN_MODEL)
        Manifest(cnn=encoder, classes=data.cnn.classes if data.cnn else [], words=vocabulary.words).write(out)
    log(f"Wrote BL, NSI and CNSI to {out}")


def _with_pictures(
    experiment: Experiment,
    photos: list[CaptionedPicture],
    files: dict[str, Path],
    load_cnn: Callable[[], Cnn],
    report: Report,
    log: Log,
) -> _Data:
    stories = [
        row for path in experiment.stories for row in drop_missing_pictures(read_stories(path), files, path, log)
    ]
    captions, stories = _captions(photos), interleave_albums(stories)[: experiment.limit]
    cnn = load_cnn()
    shown = {stem: files[stem] for story in captions + stories for stem in story.pictures}
    row_of, features = _features(shown, cnn, report, log)
    captions, stories = ([s for s in part if row_of.keys() >= set(s.pictures)] for part in (captions, stories))
    return _Data(captions, stories, row_of, features, cnn=cnn)


def _with_stand_ins(
    experiment: Experiment, photos: list[CaptionedPicture], files: dict[str, Path], report: Report
) -> _Data:
    stories = captioned_stories([story for path in experiment.stories for story in read_stories(path)])
    if not stories:
        raise StoryboarderError(
            f"No story in {experiment.stories[0]} has a caption for each of its photos; add `captions`."
        )
    if not (photos := [photo for photo in photos if photo.captions]):
        raise StoryboarderError(f"No photo in {experiment.captions[0]} has a caption; give some that have.")
    stories = stories[: experiment.limit]
    hold_out([story.album for story in stories], experiment.stories[0])  # Too few albums fail before any encoding.
    described = captions_in(stories)
    album_of = {stem: story.album for story in stories for stem in story.pictures}
    # The stand-ins' captions join stage 1 under their stories' albums, so that they are held out with them.
    captions = _captions(photos) + [
        IllustratedStory(album=album_of[stem], sentences=[text], pictures=[stem])
        for stem, texts in described.items()
        for text in texts
    ]
    vectors = picture_vectors(photos, files, described, report)
    # Photos vary in many ways that captions do not, and training on stand-ins could not learn to ignore those.
    axes = principal_axes(np.stack([vectors[stem] for stem in described]), _PICTURE_AXES)
    row_of = {stem: row for row, stem in enumerate(vectors)}
    return _Data(captions, stories, row_of, np.stack([*vectors.values()]), axes)


def _captions(photos: list[CaptionedPicture]) -> list[IllustratedStory]:
    """A caption is a story of one sentence, and its photo is its album."""
    return [
        IllustratedStory(album=photo.picture, sentences=[caption], pictures=[photo.picture])
        for photo in photos
        for caption in photo.captions
    ]


def _corpus(experiment: Experiment, data: _Data, report: Report) -> tuple[Vocabulary, paper.Corpus]:
    vocabulary, vectors = _vocabulary(experiment, data, report)
    return vocabulary, paper.Corpus(
        words=len(vocabulary),
        word_vectors=None if vectors is None else torch.from_numpy(vectors),
        features=torch.from_numpy(data.features),
        captions=_pairs(data.captions, vocabulary, data.row_of, experiment.captions[0]),
        stories=_pairs(data.stories, vocabulary, data.row_of, experiment.stories[0]),
        lengths=torch.tensor([len(story.sentences) for story in data.stories]),
        coherence=torch.from_numpy(_coherence(data.stories, report)),
        axes=None if data.axes is None else torch.from_numpy(data.axes),
    )


def _vocabulary(experiment: Experiment, data: _Data, report: Report) -> tuple[Vocabulary, Vectors | None]:
    sentences = [
        sentence
        for part, source in ((data.captions, experiment.captions[0]), (data.stories, experiment.stories[0]))
        for story, held_out in zip(part, hold_out([story.album for story in part], source), strict=True)
        if not held_out
        for sentence in story.sentences
    ]
    if experiment.glove:
        return glove_vocabulary(sentences, experiment.glove)
    if not experiment.stand_ins:
        return learned_vocabulary(sentences), None
    vocabulary = whole_vocabulary(sentences)
    return vocabulary, np.pad(word_vectors(vocabulary.words, report), ((1, 0), (0, 0)))  # The unknown word's is zero.


def _features(files: dict[str, Path], cnn: Cnn, report: Report, log: Log) -> tuple[dict[str, int], Vectors]:
    """Each readable stem's row number, and the rows. Copies share a row, so none is a negative of itself."""
    digests = {stem: sha256(path) for stem, path in files.items()}
    by_digest = {digest: files[stem] for stem, digest in digests.items()}
    outputs = cnn_outputs(cnn.name, cnn.to(best_device()).run, by_digest, report)
    for digest in by_digest.keys() - outputs.keys():
        log(f"Leaving out what shows {by_digest[digest]}, which cannot be read.")
    rows = {digest: row for row, digest in enumerate(sorted(outputs))}
    features = np.array([outputs[digest][: cnn.head.in_features] for digest in rows], np.float32)
    return {stem: rows[digest] for stem, digest in digests.items() if digest in rows}, features


def _pairs(
    stories: list[IllustratedStory], vocabulary: Vocabulary, row_of: dict[str, int], source: Path
) -> paper.Pairs:
    return paper.Pairs(
        [torch.from_numpy(vocabulary.encode(sentence)) for story in stories for sentence in story.sentences],
        torch.tensor([row_of[stem] for story in stories for stem in story.pictures]),
        torch.tensor(hold_out([story.album for story in stories for _ in story.sentences], source)),
    )


def _coherence(stories: list[IllustratedStory], report: Report) -> Vectors:
    """The (stories, 64) coherence vectors. They are cached, or a resumed run would parse all of VIST again."""
    cache, vectors = VectorCache("coherence"), []
    for done, story in enumerate(stories):
        key = json.dumps(story.sentences)
        if (vector := cache.get(key)) is None:
            report(Progress("Parsing stories", done, len(stories)))
            english.load()  # A damaged pipeline must be an error here, not a vector of zeros.
            vector = coherence_of(story.sentences)[0]
            cache.put(key, vector)
        vectors.append(vector)
    return np.stack(vectors)
