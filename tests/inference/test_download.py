import hashlib
import random

import pytest

from storyboarder.errors import ModelUnavailable
from storyboarder.inference import checkpoint
from storyboarder.inference.download import DownloadError, download
from storyboarder.progress import silent

DATA = random.Random(0).randbytes(3 << 20)
DIGEST = hashlib.sha256(DATA).hexdigest()


@pytest.fixture
def fetch(hub, tmp_path, monkeypatch):
    monkeypatch.setattr("storyboarder.inference.download._BACKOFF", 0.001)
    hub.files["weights"] = DATA
    return lambda report=silent: download(f"{hub.url}/weights", tmp_path / "weights", "Fetching", report, DIGEST)


def test_a_connection_that_keeps_dropping_is_resumed_each_time(hub, fetch, tmp_path):
    hub.drop_after, reports = 1 << 18, []
    fetch(reports.append)
    assert hub.starts == list(range(0, len(DATA), 1 << 18))
    assert (reports[-1].done, reports[-1].total) == (len(DATA), len(DATA))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [DATA]


def test_a_download_that_gets_nowhere_gives_up_and_keeps_what_it_has(hub, fetch, tmp_path):
    hub.drop_after, hub.honours_ranges = 1 << 20, False
    with pytest.raises(DownloadError, match="connection failed"):
        fetch()
    assert (tmp_path / "weights.part").read_bytes() == DATA[: 1 << 20]


def test_a_busy_server_is_tried_again(hub, fetch, tmp_path):
    hub.replies = [(429, {"Retry-After": "0"}, b"Slow down"), (503, {}, b"Busy")]
    fetch()
    assert (len(hub.starts), (tmp_path / "weights").read_bytes()) == (3, DATA)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, {"Content-Type": "text/html"}, b"<p>Sign in</p>" * 1000), "a web page came"),
        ((200, {}, b'{"error": "Try later"}'), "sent something else"),
        ((503, {}, b"Busy"), "answered 503"),
        ((404, {}, b"Gone"), "answered 404"),
    ],
)
def test_an_error_page_never_costs_the_partial_file(hub, fetch, tmp_path, reply, cause):
    (tmp_path / "weights.part").write_bytes(DATA[:1000])
    hub.replies = [reply] * 10
    with pytest.raises(DownloadError, match=cause):
        fetch()
    assert (tmp_path / "weights.part").read_bytes() == DATA[:1000]


def test_the_token_goes_to_the_hub_alone(hub, fetch, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_ours\n")
    other_host = hub.url.replace("127.0.0.1", "localhost")  # It is the same server, by another name.
    hub.replies = [(302, {"Location": f"{other_host}/weights"}, b"")]
    fetch()
    download(f"{other_host}/weights", tmp_path / "other", "Fetching", silent)
    assert hub.tokens == ["Bearer hf_ours", None, None]


@pytest.mark.parametrize(("have", "honours_ranges"), [(1000, False), (len(DATA), True)])
def test_resuming_copes_with_a_plain_server_and_with_nothing_left_to_fetch(hub, fetch, tmp_path, have, honours_ranges):
    hub.honours_ranges = honours_ranges
    (tmp_path / "weights.part").write_bytes(DATA[:have])
    fetch()
    assert (tmp_path / "weights").read_bytes() == DATA


def test_damaged_bytes_are_thrown_away(hub, fetch, tmp_path):
    hub.files["weights"] = DATA[::-1]
    with pytest.raises(DownloadError, match="damaged"):
        fetch()
    assert list(tmp_path.iterdir()) == []


def test_a_folder_with_another_model_is_refused(bare_home, tmp_path):
    with pytest.raises(ModelUnavailable, match=r"Cannot read .*model\.safetensors"):
        checkpoint.BASE.copy_from(tmp_path, silent)
    (tmp_path / "model.safetensors").write_bytes(b"something else")
    with pytest.raises(ModelUnavailable, match="damaged or from another model"):
        checkpoint.BASE.copy_from(tmp_path, silent)
    assert not checkpoint.BASE.is_present()
