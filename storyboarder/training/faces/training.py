"""The run of `storyboarder train faces`: label the pictures, fit the network, and write it."""

import re
from collections.abc import Container
from pathlib import Path

import numpy as np
import torch

from storyboarder.errors import StoryboarderError
from storyboarder.library.decode import UnreadablePicture, decode
from storyboarder.library.face_detector import FACE_DETECTOR
from storyboarder.progress import Progress, Report
from storyboarder.training.data import CaptionedPicture, is_held_out, pictures_in, read_rows, require_pictures
from storyboarder.training.faces.crops import Crops, LabelledPicture
from storyboarder.training.faces.network import FaceNetwork, detection_loss, pretrained_weights
from storyboarder.training.faces.teacher import Teacher
from storyboarder.training.fitting import Log, best_device
from storyboarder.training.onnx_export import export
from storyboarder.training.shot_sizes import SizedPicture

_BATCH = 32
_RATE = 1.5e-3
_LONGEST = 512  # Pictures are held in memory at this size, in pixels.
_DRAWING_WEIGHT = 0.25  # The teacher is less sure of drawings, and libraries hold few.
_LOG_EVERY = 200  # steps
_ANIMAL = re.compile(r"\b(cat|kitten|dog|puppy|bear|cow|horse|sheep|zebra|giraffe|elephant|bird|animal)s?\b", re.I)
_PERSON = re.compile(
    r"\b((wo)?m[ae]n|boy|girl|child(ren)?|kid|baby|toddler|person|people|guy|lady|couple|family|rider|jockey|someone)s?\b",
    re.I,
)


def train(data: Path, teacher: Path, out: Path, steps: int, seed: int, report: Report, say: Log) -> None:
    """A tenth of the pictures is left out, so that the detector's threshold can be set on them."""
    files = {path: weight for path, weight in training_pictures(data).items() if not is_held_out(path.stem)}
    pictures = label(files, Teacher(teacher), _animal_photos(data), report)
    if not (faces := sum(len(one.sure_faces) for one in pictures)):
        raise StoryboarderError(f"There are no faces in the pictures of {data}; add pictures of people.")
    say(f"Training on {faces:,} faces in {len(pictures):,} pictures")
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    network = FaceNetwork()
    network.load_backbone(pretrained_weights(report))
    fit(network, Crops(pictures, seed), steps, say)
    export_detector(network, out)


def export_detector(network: FaceNetwork, out: Path) -> None:
    axes = {"pixels": {1: "height", 2: "width"}, "cells": {2: "rows", 3: "columns"}}
    export(network, {"pixels": torch.zeros(1, 64, 64, 3)}, ["cells"], axes, out / FACE_DETECTOR)


def training_pictures(data: Path) -> dict[Path, float]:
    """The training photos, stills and drawings, each with its weight."""
    listing, stills = data / "shots/sizes.jsonl", pictures_in(data / "shots/pictures")
    stems = [row.picture for row in read_rows(listing, SizedPicture) if row.split == "train"]
    require_pictures(stems, stills, listing)
    photos = [*pictures_in(data / "photos/train").values(), *(stills[stem] for stem in stems)]
    drawings = pictures_in(data / "books/train-pictures").values()
    return dict.fromkeys(photos, 1.0) | dict.fromkeys(drawings, _DRAWING_WEIGHT)


def _animal_photos(data: Path) -> set[str]:
    """The stems of the photos whose captions name an animal and no person."""
    captions = {row.picture: " ".join(row.captions) for row in read_rows(data / "photos/train.jsonl", CaptionedPicture)}
    return {stem for stem, text in captions.items() if _ANIMAL.search(text) and not _PERSON.search(text)}


def label(files: dict[Path, float], teacher: Teacher, animals: Container[str], report: Report) -> list[LabelledPicture]:
    """The teacher takes many animals' faces for people's, so none is kept in the pictures named in `animals`."""
    pictures = []
    for done, (path, weight) in enumerate(files.items(), 1):
        try:
            picture = decode(path, _LONGEST)
        except UnreadablePicture as error:
            raise StoryboarderError(f"Cannot read {path} ({error}); replace or remove it.") from error
        faces = np.empty((0, 4), np.float32) if path.stem in animals else teacher.faces(picture)
        labelled = LabelledPicture(picture, faces, weight)
        # A drawing in which the teacher finds nobody often has a face all the same.
        if weight != _DRAWING_WEIGHT or len(labelled.sure_faces):
            pictures.append(labelled)
        report(Progress("Labelling pictures", done, len(files)))
    return pictures


def fit(network: FaceNetwork, crops: Crops, steps: int, say: Log) -> None:
    device = best_device()
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=steps + 1, pct_start=0.1)
    losses = []
    for step in range(1, steps + 1):
        pixels, targets = (torch.from_numpy(array).to(device) for array in crops.batch(_BATCH))
        loss = detection_loss(network(pixels), targets)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % _LOG_EVERY == 0 or step == steps:
            say(f"Step {step:,}: loss {sum(losses) / len(losses):.3f}")
            losses.clear()
