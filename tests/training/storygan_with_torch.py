"""Tests that import torch. test_storygan.py runs them in a process that has no FAISS."""

import itertools
import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.nn import functional

from storyboarder.board.request import FrameRequest
from storyboarder.cartoon.painter.scene import render_sketch
from storyboarder.cartoon.sketch import Appearance, Figure
from storyboarder.directing.cartoon.director import CartoonDirector
from storyboarder.errors import StoryboarderError
from storyboarder.inference.checkpoint import ENCODER, WIDTH
from storyboarder.painting.pixels import as_picture
from storyboarder.sources.storygan import painting
from storyboarder.sources.storygan.facts import sentence_vectors, vocabulary
from storyboarder.sources.storygan.model import StoryGan
from storyboarder.sources.storygan.painting import FactPainter
from storyboarder.sources.storygan.setups import Setup, nearest_trained
from storyboarder.sources.storygan.training_run import MODEL
from storyboarder.story.model import Beat
from storyboarder.training.storygan.clevr import ClevrWorld
from storyboarder.training.storygan.discriminators import ImageDiscriminator, StoryDiscriminator
from storyboarder.training.storygan.export import Exported, export
from storyboarder.training.storygan.layered import plates
from storyboarder.training.storygan.layered.bodies import all_bodies, body_of, head_squares
from storyboarder.training.storygan.layered.cartoon_world import CartoonWorld
from storyboarder.training.storygan.layered.cells import LearnedMaps, PlateLayer
from storyboarder.training.storygan.layered.crops import Crops
from storyboarder.training.storygan.layered.deblocking import deblock, despeckle
from storyboarder.training.storygan.layered.examples import Plate, cells_of
from storyboarder.training.storygan.layered.fact_decoder import SIZES
from storyboarder.training.storygan.layered.layers import BodyNumbers
from storyboarder.training.storygan.layered.memory_stories import UNTOLD, memory_story
from storyboarder.training.storygan.layered.painter import place_plates
from storyboarder.training.storygan.layered.staging import to_sketch
from storyboarder.training.storygan.memory import recall, remembers
from storyboarder.training.storygan.networks import Generator, NetworkConfig, StoryEncoder, apply_kernels, draw_noise
from storyboarder.training.storygan.optimisers import orthogonalise
from storyboarder.training.storygan.presets import network_config_for
from storyboarder.training.storygan.pretraining import as_tensor, pretrain, pretraining_tasks
from storyboarder.training.storygan.runs import Run
from storyboarder.training.storygan.stories import CELL, SentenceFormat
from storyboarder.training.storygan.story_buffer import as_batch
from storyboarder.training.storygan.trainer import Trainer, TrainingOptions, contrast_loss
from storyboarder.training.storygan.training import CHECKPOINT, SAMPLES, train

CPU = torch.device("cpu")
VARIANTS = ["storygan", "svfn", "svc", "imagegan"]
TINY = NetworkConfig(sentence=24, width=4, state=32, kernels=4)


class FewSolids(ClevrWorld):
    count = 4


@pytest.fixture(autouse=True)
def _seeded():
    torch.set_num_threads(1)
    torch.manual_seed(0)


def batch_of(world, config, stories=3):
    return as_batch([world.story(number, config.size) for number in range(stories)], CPU)


def cartoon_config(**changes):
    return replace(network_config_for(CartoonWorld(), paper=False), width=4, state=32, size=(128, 80), **changes)


def test_the_defaults_are_table_5():
    config = NetworkConfig()
    generator, image_discriminator, story_discriminator = (
        Generator(config),
        ImageDiscriminator(config),
        StoryDiscriminator(config),
    )
    sentences, noise = torch.randn(2, 4, 128), draw_noise(config, 2, CPU)
    latents, frames = generator.encode(sentences, noise), generator(sentences, noise)
    assert (latents.story.shape, latents.codes.shape, frames.shape) == ((2, 128), (2, 4, 16 * 128), (8, 3, 64, 64))
    assert [layer.out_channels for layer in generator.painter.layers[::4]] == [512, 256, 128, 64, 3]
    assert generator.context_encoder.filter.outputs == 1024
    assert image_discriminator.extract_features(frames).shape == (8, 512, 4, 4)
    assert image_discriminator(
        image_discriminator.extract_features(frames), sentences.flatten(0, 1), torch.zeros(8, 128)
    ).shape == (8, 1)
    assert story_discriminator.extract_features(frames).shape == (2, 128 * 4)
    assert story_discriminator(story_discriminator.extract_features(frames), sentences).shape == (2, 1)


@pytest.mark.parametrize("painter", ["table", "steered"])
def test_frame_size_is_a_setting(painter):
    config = replace(TINY, size=(112, 64), painter=painter)
    assert Generator(config)(torch.randn(2, 4, 24), draw_noise(config, 2, CPU)).shape == (8, 3, 64, 112)


def test_the_filter_worked_by_hand():
    states = torch.tensor([[1.0, 2, 3], [1, 0, -1]])
    kernels = torch.tensor([[[1.0, 10, 100, 1000]], [[0, 2, 0, 1]]])  # padded with one zero before and two after
    assert apply_kernels(states, kernels).tolist() == [[[3210, 321, 32]], [[1, 0, -2]]]


def test_the_kl_term_and_the_augmentation_worked_by_hand():
    encoder = StoryEncoder(TINY)
    torch.nn.init.zeros_(encoder.heads.weight)
    encoder.heads.bias.data = torch.cat([torch.ones(32), torch.full((32,), np.log(4))])
    story, kl = encoder(torch.randn(2, 4, 24), torch.full((2, 32), 0.5))
    assert (story.unique().item(), kl.item()) == pytest.approx((1 + 2 * 0.5, 0.5 * (1 + 4 - np.log(4) - 1)))


@pytest.mark.parametrize("variant", VARIANTS)
def test_only_the_full_model_carries_a_frame_s_noise_on_to_the_next(variant):
    config = replace(TINY, variant=variant)
    generator, sentences, noise = Generator(config).eval(), torch.randn(1, 4, 24), draw_noise(config, 1, CPU)
    before = generator.encode(sentences, noise).codes
    noise.frames[:, 1] += 1
    changed = (generator.encode(sentences, noise).codes != before).any(dim=-1)[0].tolist()
    assert changed == [False, True, *[variant == "storygan"] * 2]


def test_a_caption_is_not_drowned_by_the_noise():
    config = network_config_for(SimpleNamespace(sentence_format=SentenceFormat(ENCODER, WIDTH), length=5), paper=True)
    generator, heard = Generator(config), []
    generator.context_encoder.read.register_forward_hook(lambda _, given, output: heard.append(given[0]))
    generator.encode(torch.nn.functional.normalize(torch.randn(2, 5, WIDTH), dim=-1), draw_noise(config, 2, CPU))
    assert heard[0][..., config.noise :].std().item() == pytest.approx(1, abs=0.01)  # as loud as each of the noise's


@pytest.mark.parametrize("variant", ["storygan", "imagegan"])
def test_an_untrained_steered_painter_hears_more_of_the_sentences_than_of_the_noise(variant):
    config = replace(TINY, painter="steered", variant=variant)
    generator, sentences, noise = Generator(config), torch.randn(16, 4, 24), draw_noise(config, 16, CPU)
    codes = generator.encode(sentences, noise).codes
    other_noise = noise._replace(story=-noise.story, start=-noise.start)
    by_noise = generator.encode(sentences, other_noise).codes - codes
    assert by_noise.std() < 0.5 * (generator.encode(sentences.roll(1, 0), noise).codes - codes).std()


def unreached(network):
    return [
        name for name, weight in network.named_parameters() if weight.grad is None or not weight.grad.to_dense().any()
    ]


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_paper_s_losses_reach_every_weight(variant):
    config = replace(TINY, variant=variant)
    trainer = Trainer(config, TrainingOptions(warm_up=0), CPU)
    trainer.step(batch_of(ClevrWorld(), config), 1e-3, adversarial_share=1)
    assert (trainer.story_discriminator is None) == (variant == "imagegan")
    for network in filter(None, [trainer.generator, trainer.image_discriminator, trainer.story_discriminator]):
        assert unreached(network) == []


def test_a_tiny_run_learns():
    trainer, batch = Trainer(TINY, TrainingOptions(uses_l2=True), CPU), batch_of(ClevrWorld(), TINY, 2)
    first, *_, warmed = (trainer.step(batch, 4e-3, None) for _ in range(40))
    assert warmed["reconstruction"] < 0.5 * first["reconstruction"]
    start, *_, end = (trainer.step(batch, 1e-4, 1) for _ in range(12))
    assert end["discriminators"] < start["discriminators"]


def test_the_pretraining_tasks_reach_every_weight_but_the_finisher_s_and_each_learns(tmp_path):
    generator = Generator(replace(cartoon_config(), state=96))
    tasks = pretraining_tasks(generator, CartoonWorld())
    for task in tasks:
        examples = itertools.islice(task.examples(random.Random(1)), 24)
        unseen = [as_tensor(np.concatenate(part), CPU) for part in zip(*examples, strict=True)]
        before, batch = task.loss(*unseen).item(), max(12, task.batch // 12)
        pretrain(
            replace(task, batch=batch, fresh=batch // 3, rate=3 * task.rate, sheet=None),
            {},
            Run(60, 50),
            tmp_path,
            0,
            print,
        )
        generator.zero_grad()
        (after := task.loss(*unseen)).backward()
        assert after.item() < 0.95 * before, task.name
        assert unreached(task.network) == []
    taught = {weight for task in tasks for weight in task.network.parameters()}
    assert set(generator.parameters()) - taught == set(generator.painter.finisher.parameters())


def test_a_plate_s_cells_go_back_where_they_came_from():
    pixels = np.random.default_rng(0).integers(256, size=(16, 24, 4), dtype=np.uint8)
    _, numbers, cells = cells_of(Plate((0,), pixels), np.random.default_rng(0))
    assert numbers.flatten().tolist() == list(range(6))  # Noise has edges everywhere.
    layer = PlateLayer((24, 16))
    layer.forward = lambda facts, wanted: torch.from_numpy(cells[:, 0])[wanted]
    assert np.array_equal(layer.plates(torch.zeros(1, 1))[0].permute(1, 2, 0), pixels)


def test_deblocking_smooths_a_faint_seam_and_leaves_an_edge():
    row = torch.tensor([0.2, 0.23, 0.9]).repeat_interleave(CELL)
    steps = deblock(row.expand(1, 3, 3 * CELL, -1))[0, 0, 12].diff()
    assert steps[: 2 * CELL - 1].abs().max() < 0.01
    assert steps[2 * CELL - 1].item() == pytest.approx(0.67, abs=0.001)


def test_a_cell_that_stands_alone_is_cleared():
    figure = torch.zeros(1, 4, 3 * CELL, 6 * CELL)
    figure[..., : CELL + 2] = 1
    speckled = figure.clone()
    speckled[..., CELL : 2 * CELL, 4 * CELL : 5 * CELL] = 1
    assert torch.equal(despeckle(speckled), figure)


def test_the_contrast_loss_prefers_an_edge_one_pixel_out_to_a_blurred_one():
    true, shifted, blurred = (torch.zeros(1, 3, 10, 10) for _ in range(3))
    true[..., 4:], shifted[..., 5:], blurred[...] = 1, 1, ((torch.arange(10) - 2) / 3).clamp(0, 1)
    assert contrast_loss(shifted, true) < 0.01 < 0.1 < contrast_loss(blurred, true)


def test_a_head_has_the_same_pixels_in_its_square_whatever_the_pose():
    def head(pose, on=None):
        figure = Figure("", Appearance(hair="bun", hat="cap"), pose, "angry", on=on)
        sketch, actors = to_sketch(nearest_trained(Setup("kitchen", size="full", left=figure)), False, False)
        left, top, side, first = head_squares(40, 36)[0][all_bodies()[body_of(actors.left, "full")]] * CELL
        plate = plates.figure_plate(sketch, actors.left, (320, 288))[0].astype(int)
        return first, plate[top : top + side // 2, left : left + side]

    (standing, upright), (sitting, seated), (running, _) = head("stand"), head("sit", "stool"), head("run")
    assert standing == sitting != running
    assert upright[..., 3].mean() > 30
    assert np.abs(upright - seated).mean() < 1.5


def test_every_figure_that_is_trained_on_has_a_body_of_its_own():
    world, rng = CartoonWorld(), random.Random(0)
    for setup in (setup for _ in range(40) for setup in world.setups(rng)):
        numbers = BodyNumbers()(torch.from_numpy(world.facts(setup, [False, False]))[None])[0].tolist()
        figures = (setup.left, setup.right)
        assert numbers == [all_bodies()[body_of(figure, setup.size)] if figure else 0 for figure in figures]


def test_a_crop_of_the_composite_is_cut_where_the_true_frame_s_is():
    story = batch_of(CartoonWorld(), cartoon_config(), 1)
    painter = SimpleNamespace(eval=lambda: painter, composite=lambda *_: story.pixels())
    batch, composites = Crops(SimpleNamespace(sample=lambda _: story), painter, (64, 64)).sample(3)
    assert composites.shape == (15, 3, 64, 64)
    assert torch.equal(composites, batch.pixels())


def test_the_discriminators_teach_the_layered_painter_s_finisher_and_leave_the_rest():
    config = replace(cartoon_config(), size=(64, 64))
    trainer, batch = Trainer(config, TrainingOptions(), CPU), batch_of(CartoonWorld(), config)
    before = {name: weight.clone() for name, weight in trainer.generator.state_dict().items()}
    trainer.step(batch, 1e-3, adversarial_share=1, composites=0.9 * batch.pixels())
    changed = {name for name, weight in trainer.generator.state_dict().items() if not torch.equal(weight, before[name])}
    assert {name.split(".")[1] for name in changed} == {"finisher"}


def test_a_told_fact_is_taken_as_told_and_the_noise_gives_the_staging_bits():
    trainer, batch = Trainer(cartoon_config(), TrainingOptions(), CPU), batch_of(CartoonWorld(), cartoon_config())
    facts = trainer.generator.encode(batch.sentences, trainer.noise_for(batch)).codes
    for name in ("size", "thing", "right.pose", "left.holding"):
        column = list(vocabulary()).index(name)
        assert torch.equal(facts[..., column], batch.facts[..., column])
    assert torch.equal(facts[:, 0, :3], batch.facts[:, 0, :3])
    top = list(vocabulary()).index("left.top")
    assert facts[..., top][batch.facts[..., top] == 0].unique().tolist() == [0]  # or a ghost of them is painted
    assert torch.equal(facts[..., -2:], batch.facts[..., -2:])


@pytest.mark.parametrize("size", ["wide", "full", "medium", "close-up"])
def test_true_plates_on_their_marks_make_the_true_frame(size):
    ann = Figure("", Appearance(top="#cf3f36"), "wave", holding="book")
    sketch, actors = to_sketch(nearest_trained(Setup("beach", "night", size=size, right=ann, thing="dog")), True, False)

    def channels(plate):
        return torch.from_numpy(plate.copy()).permute(2, 0, 1)[None] / 255

    frame = bare = channels(plates.set_plate(sketch, (256, 144)))
    front, cover = channels(plates.foreground_plate(sketch, (256, 144))).split([3, 1], dim=1)
    for actor, placement in zip(actors, torch.from_numpy(plates.placements_of(sketch, actors)), strict=True):
        if isinstance(actor, Figure):
            plate = plates.figure_plate(sketch, actor, (160, 144))[0]
        elif actor:
            plate = plates.thing_plate(sketch, actor.kind, (128, 96))
        else:
            continue
        colour, alpha = place_plates(channels(plate), placement[None], (256, 144)).split([3, 1], dim=1)
        frame = colour + frame * (1 - alpha)
    true = channels(np.asarray(as_picture(render_sketch(sketch, 256, 144))))
    wrong, without = ((front + own * (1 - cover) - true).square().mean() for own in (frame, bare))
    assert wrong < without / 10


@pytest.mark.parametrize("size", [(6, 40), (40, 6)])
def test_muon_evens_out_singular_values(size):
    matrix = torch.randn(size) * torch.logspace(0, -1.5, size[0])[:, None]
    values = torch.linalg.svdvals(orthogonalise(matrix))
    assert 0.6 < values.min() <= values.max() < 1.25


@pytest.mark.parametrize("variant", [*VARIANTS, "layered"])
def test_onnx_paints_what_torch_does(variant, tmp_path):
    world, config = (
        (CartoonWorld(), cartoon_config()) if variant == "layered" else (ClevrWorld(), replace(TINY, variant=variant))
    )
    trainer, batch = Trainer(config, TrainingOptions(), CPU), batch_of(world, config)
    for weight in trainer.generator.painter.parameters():  # or every frame is the same grey
        weight.data *= 1.8 if weight.ndim > 1 else 1
    if variant == "layered":  # everyone is shown, somewhere near the middle
        trainer.generator.painter.placements.placements.weight.data *= 0.02
        trainer.generator.painter.placements.placements.bias.data = torch.tensor([0, 0, -1, -1, -1, 1.0]).repeat(6)
        for maps in trainer.generator.modules():  # A cell with no features would be left clear.
            if isinstance(maps, LearnedMaps):
                maps.rows.weight.data.uniform_(-0.5, 0.5)
    forward = trainer.generator.encode if variant == "layered" else trainer.generator
    for _ in range(30):  # for the batch norms' statistics
        forward(batch.sentences, trainer.noise_for(batch))
    export(trainer.generator, trainer.image_discriminator, world.sentence_format, tmp_path / MODEL)
    model, wanted = StoryGan(tmp_path / MODEL), [9, 0, 5, 2]
    noise = model.noise(3, np.random.default_rng(0))
    frames, scores, _ = model.paint(batch.sentences.numpy(), noise, wanted)
    with torch.no_grad():
        network = Exported(trainer.generator, trainer.image_discriminator).eval()
        expected = network(batch.sentences, *map(torch.from_numpy, noise), torch.tensor(wanted))
    assert np.abs(frames[0].astype(int) - frames[1]).max() > 2
    errors = np.abs(frames.astype(int) - expected[0].numpy())  # a byte a weight moves a plate's edge a little
    assert np.quantile(errors, 0.998) <= 2
    assert errors.max() <= 16
    np.testing.assert_allclose(scores, expected[1], atol=1e-2)


@torch.no_grad()
def solve_read_out(generator):
    """Fits the last layer of the memory in closed form, which is much quicker than pretraining it."""
    for gru in (generator.context_encoder.gru, generator.context_encoder.text2gist):
        gru.weight_hh_l0.zero_()  # These let the first states' noise through, until training shrinks them.
    rng, gists = np.random.default_rng(1), []
    sentences, facts = map(
        torch.from_numpy, map(np.stack, zip(*(memory_story(5, rng) for _ in range(800)), strict=True))
    )
    with generator.recall.register_forward_hook(lambda _, given, output: gists.append(given[0])):
        recall(generator, sentences)
    solutions = []
    for own in (slice(0, 3), slice(3, 13), slice(13, 23)):  # The place and the two sides are first told at other times.
        is_told = facts[..., own.start] != UNTOLD
        given = functional.pad(gists[0][is_told], (0, 1), value=1).double()
        true = torch.cat(list(map(functional.one_hot, facts[is_told].T[own], SIZES[own])), dim=1).double()
        solutions.append(torch.linalg.solve(given.T @ given + 0.01 * torch.eye(given.shape[1]), given.T @ true))
    solved = torch.cat(solutions, dim=1).T.float()
    generator.recall.name.load_state_dict({"weight": solved[:, :-1], "bias": solved[:, -1]})


def test_a_good_memory_is_told_each_fact_once_and_paints_as_if_told_everything(tmp_path, monkeypatch):
    monkeypatch.setenv("STORYBOARDER_HOME", str(tmp_path))
    world, config = CartoonWorld(), replace(cartoon_config(), state=192, size=(64, 64))
    generator = Generator(config)
    assert not remembers(generator.eval())
    solve_read_out(generator)
    export(generator, ImageDiscriminator(config), world.sentence_format, tmp_path / MODEL)
    model, told = StoryGan(tmp_path / MODEL), []
    paint = model.paint
    monkeypatch.setattr(model, "paint", lambda sentences, *rest: told.append(sentences[0]) or paint(sentences, *rest))
    lines = ["At night a woman walks on the beach.", *["She waves.", "A man runs.", "They talk."] * 4]
    requests = [FrameRequest(Beat("", 0, 0, line)) for line in lines]

    def frames():
        """As sets, since the discriminator that ranks the takes reads the sentences."""
        results = FactPainter(model, CartoonDirector()).paint(requests, 8, 0).results
        return [{found.background for found in result.alternatives} for result in results]

    assert model.remembers
    remembered = frames()
    assert np.vstack(told)[:, : len(vocabulary()["setting"])].sum(axis=1).tolist() == [1] + [0] * 14
    monkeypatch.setattr(model, "paint", lambda *given: paint(*given[:-1]))  # The state is dropped.
    assert frames()[5:] != remembered[5:]
    monkeypatch.setattr(
        painting, "sentence_vectors", lambda story, words: np.vstack([sentence_vectors([s], words) for s in story])
    )
    assert frames() == remembered


def test_a_run_carries_on_from_its_checkpoint(tmp_path):
    def run(steps, config=TINY):
        trainer = train(FewSolids(), config, TrainingOptions(batch_size=2), Run(60, steps), tmp_path, 0, print)
        return trainer.generator.story_encoder.read.layers[1].num_batches_tracked.item()

    assert (run(4), run(6), run(6)) == (4, 6, 6)
    assert run(7, replace(TINY, state=48)) == 7  # as when a release's default was another
    assert {MODEL, SAMPLES, CHECKPOINT} <= {path.name for path in tmp_path.iterdir()}
    with pytest.raises(StoryboarderError, match="other settings"):
        run(8, replace(TINY, width=8))
    (tmp_path / CHECKPOINT).write_bytes(b"cut short")
    with pytest.raises(StoryboarderError, match="delete it"):
        run(8)
