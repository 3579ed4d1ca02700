"""Tests that import torch. test_training.py runs them in a process that has no FAISS."""

import json
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn
from torch.nn.functional import normalize

from storyboarder.errors import StoryboarderError
from storyboarder.inference import english
from storyboarder.inference.devices import cpu_session
from storyboarder.library.face_detector import FACE_DETECTOR
from storyboarder.sources.cnsi.encoder import STORY_MODEL, STORY_WEIGHT, StoryEncoder
from storyboarder.training.cnsi import paper
from storyboarder.training.cnsi.experiment import Experiment, train
from storyboarder.training.cnsi.loss import Negatives, mine_negatives, order_loss, order_violation
from storyboarder.training.cnsi.manifest import CNN_MODEL, Manifest
from storyboarder.training.cnsi.networks import OrderedStoryNetwork, OrderNetwork, ResidualStoryNetwork
from storyboarder.training.cnsi.paper_models import PaperModels
from storyboarder.training.cnsi.shipped import Stories, export_order, export_story, fit_story
from storyboarder.training.faces import training as faces
from storyboarder.training.faces.crops import Crops, LabelledPicture
from storyboarder.training.faces.network import FaceNetwork, detection_loss
from storyboarder.training.fitting import Schedule, Trainer, best_device, training_run


@pytest.fixture(autouse=True)
def _seeded(tmp_path, monkeypatch):
    monkeypatch.setenv("STORYBOARDER_HOME", str(tmp_path))
    torch.set_num_threads(1)
    torch.manual_seed(0)


@pytest.fixture
def trainer(tmp_path):
    return Trainer(tmp_path, best_device(), 0, lambda line: None)


def vectors(*shape):
    return normalize(torch.randn(*shape, 768), dim=-1)


@pytest.mark.parametrize("steps", [1, 5, 50])
def test_the_exported_story_encoder_matches_torch(tmp_path, steps):
    network = ResidualStoryNetwork(vectors(), STORY_WEIGHT)
    nn.init.normal_(network.residual.output.weight)  # or the GRUs would count for nothing
    export_story(network, tmp_path / STORY_MODEL)
    passage, coherence = vectors(steps + 1), torch.rand(64)
    expected = network(passage[None, :-1], passage[None, -1], coherence[None])[0].detach()
    actual = StoryEncoder(tmp_path).queries(passage.numpy(), coherence.numpy())
    np.testing.assert_allclose(actual, expected, atol=1e-5)


def test_the_exported_order_embedding_matches_torch(tmp_path):
    network, queries, pictures = OrderNetwork(vectors(), vectors()), vectors(4), vectors(7)
    export_order(network, tmp_path / "order.onnx")
    actual = cpu_session(tmp_path / "order.onnx").run(None, {"queries": queries.numpy(), "pictures": pictures.numpy()})
    for ours, theirs in zip(actual, network(queries, pictures), strict=True):
        np.testing.assert_allclose(ours, theirs.detach(), atol=1e-5)
        assert ours.min() == 0


def test_training_learns_to_carry_the_first_sentence_forward(trainer):
    kinds = vectors(4)
    sentences = vectors(160, 5)
    sentences[:, 0] = kinds[torch.arange(160) % 4]
    wanted = sentences[:, :1].expand(-1, 5, -1)
    data = Stories(sentences, torch.zeros(160, 768), torch.zeros(160, 64), wanted, torch.arange(160) < 16)
    network = fit_story(data, torch.cat([kinds, vectors(60)]), trainer).cpu()
    last = network(data.sentences, data.story, data.coherence)[:16, -1]
    assert (last @ kinds.T).argmax(dim=1).tolist() == [0, 1, 2, 3] * 4


def test_only_the_query_s_excess_violates_the_order():
    query, picture = torch.tensor([1.0, 0]), torch.tensor([0.6, 0.8])
    assert order_violation(query, picture).item() == pytest.approx(0.16)
    assert order_violation(picture, query).item() == pytest.approx(0.64)


def test_the_sequential_loss_worked_by_hand():
    """Pairs 0 and 1 are one story, and pair 2 is another. Rows are queries, and columns pictures:

    0.16  0.04  1
    0.04  0.16  0
    0     0.04  0.36
    """
    queries = torch.tensor([[1, 0], [0, 1], [0.6, 0.8]])
    pictures = torch.tensor([[0.6, 0.8], [0.8, 0.6], [0, 1]])
    usable = torch.tensor([[False, True], [False, True], [True, False]])
    negatives = Negatives(torch.tensor([[1, 2], [0, 2], [1, 2]]), usable)
    # For each pair, the wrong sentence and then the wrong picture. Pair 0's wrong picture is far enough.
    hinges = [(0.21 - 0) + 0, (0.21 - 0.04) + (0.21 - 0), (0.41 - 0) + (0.41 - 0.04)]
    assert order_loss(queries, pictures, negatives).item() == pytest.approx(sum(hinges) / 3)


def test_negatives_come_one_from_each_other_story_at_a_uniform_position():
    draws = [mine_negatives(torch.arange(6), torch.tensor([2, 3, 1])) for _ in range(600)]
    assert draws[0].usable.int().tolist() == [[0, 1, 1]] * 2 + [[1, 0, 1]] * 3 + [[1, 1, 0]]
    drawn = Counter(pair for draw in draws for pair in draw.pairs[0][draw.usable[0]].tolist())
    assert drawn == pytest.approx({2: 200, 3: 200, 4: 200, 5: 600}, abs=40)


def test_no_picture_is_both_positive_and_negative():
    pictures = torch.tensor([70, 80, 80, 90])  # both stories show 80
    draws = [mine_negatives(pictures, torch.tensor([2, 2])) for _ in range(30)]
    met = [{p for d in draws for p in pictures[d.pairs[pair][d.usable[pair]]].tolist()} for pair in range(4)]
    assert met == [{90}, {90}, {70}, {70}]


def fit_a_line(trainer, *, stop_at=None, rate=0.05):
    """With dropout, so that chance has to resume too. Returns the weights and the number of steps taken."""
    torch.manual_seed(0)
    network, inputs = nn.Sequential(nn.Dropout(0.2), nn.Linear(3, 1)), torch.randn(40, 3).to(trainer.device)
    steps = 0

    def loss(rows):
        nonlocal steps
        steps += network.training
        if steps == stop_at:
            raise KeyboardInterrupt
        return (network(inputs[rows])[:, 0] - inputs[rows].sum(dim=1)).square().mean()

    trainer.fit("Line", network, loss, torch.arange(40) < 8, Schedule(epochs=6, batch=8, rate=rate, patience=2))
    return network[1].weight.tolist(), steps


def test_a_stopped_run_carries_on_to_the_same_weights(tmp_path):
    with training_run(0, print, "data") as trainer:
        unbroken, steps = fit_a_line(trainer)
    assert steps == 24
    with pytest.raises(KeyboardInterrupt), training_run(0, print, "data") as trainer:
        fit_a_line(trainer, stop_at=14)
    with training_run(0, print, "other data") as trainer:
        assert fit_a_line(trainer)[1] == 24
    with training_run(0, print, "data") as trainer:
        assert fit_a_line(trainer) == (unbroken, 12)
    assert not any((tmp_path / "checkpoints").iterdir())


def test_fitting_stops_when_it_does_harm_and_keeps_the_best_weights(trainer):
    untrained, _ = fit_a_line(trainer, rate=0)
    assert fit_a_line(trainer, rate=1000) == (untrained, 8)


def test_a_diverged_run_is_an_error_not_a_model(trainer):
    with pytest.raises(StoryboarderError, match="Line diverged in epoch 1"):
        fit_a_line(trainer, rate=1e30)


@pytest.fixture(scope="module")
def riddles(tmp_path_factory):
    """Stories of two to four pictures of one of four places, which only the first sentence names."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    index_of, lengths = torch.arange(96) % 4, torch.arange(96) % 3 + 2
    it = torch.tensor([5, 5])
    captions = paper.Pairs([place[None] + 1 for place in index_of], index_of, torch.arange(96) < 8)
    sentences = [s for first, n in zip(captions.sentences, lengths, strict=True) for s in [first] + [it] * (n - 1)]
    stories = paper.Pairs(sentences, index_of.repeat_interleave(lengths), captions.held_out.repeat_interleave(lengths))
    corpus = paper.Corpus(6, None, torch.eye(4), captions, stories, lengths, torch.rand(96, 64) / 32)
    schedule = Schedule(epochs=12, batch=16, rate=0.01)
    configuration = paper.Configuration(24, (16, 16, 16), schedule, schedule._replace(epochs=1), schedule)
    folder = tmp_path_factory.mktemp("riddles")
    networks = paper.fit(corpus, configuration, Trainer(folder, best_device(), 0, lambda line: None))
    networks.export(folder)
    (folder / CNN_MODEL).touch()
    Manifest(cnn="none", classes=[], words=["beach", "town", "wood", "farm", "it"]).write(folder)
    return networks, PaperModels(folder)


def test_only_the_story_networks_can_tell_what_it_is(riddles):
    _, models = riddles
    pictures = torch.from_numpy(models.pictures(np.eye(4, dtype=np.float32)))

    def choices(queries):
        return order_violation(torch.from_numpy(queries)[:, None], pictures).argmin(dim=1).tolist()

    stories = [models.sentences([place, "It, it.", "It, it."]) for place in ("Beach", "Town", "Wood", "Farm")]
    assert [choices(story)[0] for story in stories] == [0, 1, 2, 3]
    assert len({choices(story)[2] for story in stories}) == 1
    for name in ("NSI", "CNSI"):
        found = [choices(models.story(name, story, np.full(64, 1 / 64, np.float32))) for story in stories]
        assert found == [[place] * 3 for place in range(4)]


@pytest.mark.parametrize("steps", [1, 9])
def test_the_paper_s_exports_match_what_was_trained(riddles, steps):
    networks, models = riddles
    sentences = models.sentences([("town it wood zebra " * 3)[: 4 + 3 * step] for step in range(steps)])
    words = [models._vocabulary.encode(("town it wood zebra " * 3)[: 4 + 3 * step]) for step in range(steps)]
    with torch.no_grad():
        batched = networks.baseline.sentence.batch([torch.from_numpy(row) for row in words])
        np.testing.assert_allclose(sentences, batched, atol=1e-5)
        for name, network in networks.stories.items():
            coherence = torch.rand(64)
            queries = models.story(name, sentences, coherence.numpy())
            np.testing.assert_allclose(queries, network(batched[None], coherence[None])[0], atol=1e-5)
            ignores_it = np.allclose(queries, models.story(name, sentences, np.zeros(64, np.float32)))
            assert ignores_it == (name == "NSI")


def test_nsi_and_cnsi_start_alike_and_tell_similar_sentences_apart():
    sentences, coherence = normalize(1 + 0.05 * torch.rand(8, 5, 64), dim=-1), torch.rand(8, 64)
    queries = []
    for coherent in (False, True):
        torch.manual_seed(0)
        network = OrderedStoryNetwork(sentences.flatten(0, 1), (32, 32, 32), coherent=coherent)
        queries.append(network.eval()(sentences, coherence).detach())
    np.testing.assert_allclose(*queries, atol=1e-6)
    assert torch.pdist(sentences[:, -1]).max() < 0.05
    assert torch.pdist(queries[0][:, -1]).min() > 0.2


@pytest.mark.parametrize(
    ("photo", "story", "error"),
    [
        (["A cat."], [], "has a caption for each of its photos"),
        ([], ["A dog."], "No photo in"),
        (["A cat."], ["A dog."], "too few usable records"),
    ],
)
def test_what_stand_ins_lack_is_explained(tmp_path, monkeypatch, photo, story, error):
    monkeypatch.setattr(english, "install", lambda report: tmp_path)
    (tmp_path / "cat.png").touch()
    photos, stories = tmp_path / "photos.jsonl", tmp_path / "stories.jsonl"
    photos.write_text(json.dumps({"picture": "cat", "captions": photo}))
    stories.write_text(json.dumps({"album": "a", "sentences": ["It ran."], "pictures": ["dog"], "captions": [story]}))
    with pytest.raises(StoryboarderError, match=error):
        train(Experiment([photos], [stories], [tmp_path], stand_ins=True), None, tmp_path / "out", print, print)


def test_given_word_vectors_stay_as_they_are(trainer):
    given, pairs = torch.randn(3, 7), torch.arange(8)
    captions = paper.Pairs([pair[None] % 2 + 1 for pair in pairs], pairs % 2, pairs < 2)
    corpus = paper.Corpus(3, given.clone(), torch.eye(2), captions, captions, pairs * 0 + 1, torch.zeros(8, 64))
    networks = paper.fit(corpus, paper.Configuration(8, (4, 4, 4), *[Schedule(2, 4)] * 3), trainer)
    assert torch.equal(networks.baseline.sentence.words.weight.cpu(), given)


def test_the_face_network_learns_and_is_exported_for_pictures_of_any_size(tmp_path):
    picture = Image.new("RGB", (96, 96))
    picture.paste("white", (30, 30, 60, 60))
    batch = Crops([LabelledPicture(picture, np.array([[45, 45, 30, 1]], np.float32), 1)], seed=0).batch(2)
    pixels, targets = map(torch.from_numpy, batch)
    torch.manual_seed(0)
    network = FaceNetwork()
    before = detection_loss(network(pixels), targets)
    faces.fit(network, SimpleNamespace(batch=lambda size: batch), 12, print)
    assert detection_loss(network.cpu()(pixels), targets) < 0.7 * before
    faces.export_detector(network, tmp_path)
    exported = cpu_session(tmp_path / FACE_DETECTOR).run(None, {"pixels": batch[0][:1, :48]})[0]
    assert np.allclose(exported, network(pixels[:1, :48]).detach(), atol=1e-3)
