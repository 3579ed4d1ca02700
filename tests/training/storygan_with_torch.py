"""Tests that import torch. test_storygan.py runs them in a process that has no FAISS."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from storyboarder.errors import StoryboarderError
from storyboarder.sources.storygan.model import MODEL, StoryGan
from storyboarder.training.storygan.clevr import ClevrWorld
from storyboarder.training.storygan.discriminators import ImageDiscriminator, StoryDiscriminator
from storyboarder.training.storygan.export import Exported, export
from storyboarder.training.storygan.networks import Generator, Shape, StoryEncoder, draw_noise, filtered
from storyboarder.training.storygan.pool import as_batch
from storyboarder.training.storygan.presets import shape_for
from storyboarder.training.storygan.stage_world import StageWorld
from storyboarder.training.storygan.trainer import Recipe, Trainer
from storyboarder.training.storygan.training import CHECKPOINT, SAMPLES, Run, train

CPU = torch.device("cpu")
VARIANTS = ["storygan", "svfn", "svc", "imagegan"]
TINY = Shape(sentence=17, width=4, state=32, kernels=4)


class FewSolids(ClevrWorld):
    count = 4


@pytest.fixture(autouse=True)
def _seeded():
    torch.set_num_threads(1)
    torch.manual_seed(0)


def batch_of(world, shape, stories=3):
    return as_batch([world.story(number, shape.size) for number in range(stories)], CPU)


def staged(**changes):
    return replace(shape_for(StageWorld(), paper=False), width=4, state=32, size=(128, 80), **changes)


def test_the_defaults_are_table_5():
    shape = Shape()
    generator, image_critic, story_critic = Generator(shape), ImageDiscriminator(shape), StoryDiscriminator(shape)
    sentences, noise = torch.randn(2, 4, 128), draw_noise(shape, 2, CPU)
    plan, frames = generator.plan(sentences, noise), generator(sentences, noise)
    assert (plan.story.shape, plan.codes.shape, frames.shape) == ((2, 128), (2, 4, 16 * 128), (8, 3, 64, 64))
    assert [layer.out_channels for layer in generator.painter.layers[::4]] == [512, 256, 128, 64, 3]
    assert generator.context_encoder.filter.outputs == 1024
    assert image_critic.see(frames).shape == (8, 512, 4, 4)
    assert image_critic(image_critic.see(frames), sentences.flatten(0, 1), torch.zeros(8, 128)).shape == (8, 1)
    assert story_critic.see(frames).shape == (2, 128 * 4)
    assert story_critic(story_critic.see(frames), sentences).shape == (2, 1)


@pytest.mark.parametrize("painter", ["table", "steered"])
def test_frame_size_is_a_setting(painter):
    shape = replace(TINY, size=(112, 64), painter=painter)
    assert Generator(shape)(torch.randn(2, 4, 17), draw_noise(shape, 2, CPU)).shape == (8, 3, 64, 112)


def test_the_filter_worked_by_hand():
    states = torch.tensor([[1.0, 2, 3], [1, 0, -1]])
    kernels = torch.tensor([[[1.0, 10, 100, 1000]], [[0, 2, 0, 1]]])  # padded with one zero before and two after
    assert filtered(states, kernels).tolist() == [[[3210, 321, 32]], [[1, 0, -2]]]


def test_the_kl_term_and_the_augmentation_worked_by_hand():
    encoder = StoryEncoder(TINY)
    torch.nn.init.zeros_(encoder.heads.weight)
    encoder.heads.bias.data = torch.cat([torch.ones(32), torch.full((32,), np.log(4))])
    story, kl = encoder(torch.randn(2, 4, 17), torch.full((2, 32), 0.5))
    assert (story.unique().item(), kl.item()) == pytest.approx((1 + 2 * 0.5, 0.5 * (1 + 4 - np.log(4) - 1)))


@pytest.mark.parametrize("variant", VARIANTS)
def test_only_the_full_model_carries_a_frame_s_noise_on_to_the_next(variant):
    shape = replace(TINY, variant=variant)
    generator, sentences, noise = Generator(shape).eval(), torch.randn(1, 4, 17), draw_noise(shape, 1, CPU)
    before = generator.plan(sentences, noise).codes
    noise.frames[:, 1] += 1
    changed = (generator.plan(sentences, noise).codes != before).any(dim=-1)[0].tolist()
    assert changed == [False, True, *[variant == "storygan"] * 2]


@pytest.mark.parametrize("variant", [*VARIANTS, "staged"])
def test_the_paper_s_losses_reach_every_weight(variant):
    world, shape = (StageWorld(), staged()) if variant == "staged" else (ClevrWorld(), replace(TINY, variant=variant))
    trainer = Trainer(shape, Recipe(warm_up=0), CPU)
    trainer.step(batch_of(world, shape), 1e-3, contest=1)
    assert (trainer.story_critic is None) == (variant == "imagegan")
    for network in filter(None, [trainer.generator, trainer.image_critic, trainer.story_critic]):
        assert [
            name for name, weight in network.named_parameters() if weight.grad is None or not weight.grad.any()
        ] == []


def test_a_tiny_run_learns():
    shape = staged()
    trainer, batch = Trainer(shape, Recipe(), CPU), batch_of(StageWorld(), shape, 2)
    first, *_, warmed = (trainer.step(batch, 4e-3, None) for _ in range(60))
    assert warmed["reconstruction"] < 0.7 * first["reconstruction"]
    assert warmed["recall"] < 0.1 * first["recall"]
    start, *_, end = (trainer.step(batch, 1e-4, 1) for _ in range(12))
    assert end["discriminators"] < start["discriminators"]


@pytest.mark.parametrize("variant", [*VARIANTS, "staged"])
def test_onnx_paints_what_torch_does(variant, tmp_path):
    world, shape = (StageWorld(), staged()) if variant == "staged" else (ClevrWorld(), replace(TINY, variant=variant))
    trainer, batch = Trainer(shape, Recipe(), CPU), batch_of(world, shape)
    for weight in trainer.generator.painter.parameters():  # or every frame is the same grey
        weight.data *= 1.8 if weight.ndim > 1 else 1
    for _ in range(30):  # for the batch norms' statistics
        trainer.generator(batch.sentences, trainer.noise_for(batch))
    export(trainer.generator, trainer.image_critic, world.language, tmp_path / MODEL)
    model, wanted = StoryGan(tmp_path / MODEL), [9, 0, 5, 2]
    noise = model.noise(3, np.random.default_rng(0))
    frames, scores = model.paint(batch.sentences.numpy(), noise, wanted)
    with torch.no_grad():
        network = Exported(trainer.generator, trainer.image_critic).eval()
        expected = network(batch.sentences, *map(torch.from_numpy, noise), torch.tensor(wanted))
    assert np.abs(frames[0].astype(int) - frames[1]).max() > 2
    np.testing.assert_allclose(frames.astype(int), expected[0], atol=2)
    np.testing.assert_allclose(scores, expected[1], atol=1e-2)


def test_a_run_carries_on_from_its_checkpoint(tmp_path):
    def run(steps, shape=TINY):
        trainer = train(FewSolids(), shape, Recipe(stories=2), Run(60, steps), tmp_path, 0, print)
        return trainer.generator.story_encoder.read.layers[1].num_batches_tracked.item()

    assert (run(4), run(6), run(6)) == (4, 6, 6)
    assert {MODEL, SAMPLES, CHECKPOINT} <= {path.name for path in tmp_path.iterdir()}
    with pytest.raises(StoryboarderError, match="other settings"):
        run(8, replace(TINY, width=8))
    (tmp_path / CHECKPOINT).write_bytes(b"cut short")
    with pytest.raises(StoryboarderError, match="delete it"):
        run(8)
