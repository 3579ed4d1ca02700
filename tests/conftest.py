import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from hypothesis import settings

import pictures
from storyboarder import paths
from storyboarder.errors import ModelUnavailable
from storyboarder.inference import checkpoint, english, voice_files
from storyboarder.inference.model_files import tower_file
from storyboarder.inference.siglip import TextTower
from storyboarder.library.catalogue import open_catalogue
from storyboarder.library.indexing import index
from storyboarder.progress import silent

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

# The user's own, so that 1.5 GB is downloaded once. Nothing else in their home is touched.
MODELS = paths.home("models")


def _home_at(folder):
    folder.mkdir(exist_ok=True)
    (folder / "models").symlink_to(MODELS, target_is_directory=True)
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = _home_at(tmp_path_factory.mktemp("home"))
    monkeypatch.setenv("STORYBOARDER_HOME", str(folder))
    # On Linux, these keep the tests and their commands away from the machine's speakers and microphone.
    monkeypatch.setenv("PULSE_SERVER", f"unix:{folder / 'no-sound-server'}")
    monkeypatch.setenv("ALSA_CONFIG_PATH", os.devnull)
    return folder


@pytest.fixture
def bare_home(home):
    """As on a first run."""
    (home / "models").unlink()
    return home


@pytest.fixture
def own_models(siglip, bare_home):
    """With the user's models but for the large one, whose folder is the test's own."""
    (bare_home / "models").mkdir()
    for model in MODELS.iterdir():
        if checkpoint.LARGE.revision[:8] not in model.name:
            (bare_home / "models" / model.name).symlink_to(model, target_is_directory=True)


@pytest.fixture(scope="session", autouse=True)
def _application(qapp):
    """Made first, or an export would start one that cannot hold widgets."""


@pytest.fixture(scope="session")
def siglip():
    try:
        tower_file(checkpoint.BASE, "text", "int8")
    except ModelUnavailable as error:
        pytest.skip(f"SIGLIP 2 IS UNAVAILABLE, SO THIS WAS NOT TESTED: {error}")


@pytest.fixture(scope="session")
def voices():
    """A woman's and a man's."""
    try:
        for reader in ("ljspeech", "john"):
            voice_files.fetch(reader, silent)
    except voice_files.VoiceUnavailable as error:
        pytest.skip(f"THE VOICES ARE UNAVAILABLE, SO THIS WAS NOT TESTED: {error}")


@pytest.fixture(scope="session")
def text_tower(siglip):
    return TextTower()


@pytest.fixture(scope="session")
def pipeline():
    if english.find() is None:
        pytest.skip(f"NOT TESTED: {english.why_missing()}")
    return english.load()


@pytest.fixture(scope="session")
def _encoded_shapes(siglip, tmp_path_factory):
    """A catalogue that already has the shapes' vectors, and no folders."""
    root = _home_at(tmp_path_factory.mktemp("encoded"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STORYBOARDER_HOME", str(root))
        (result,) = index([pictures.draw_all(root / "shapes")], silent)
        with open_catalogue() as catalogue:
            catalogue.remove_folder(result.folder.path)
    return root / "catalogue.db"


@pytest.fixture
def shapes(_encoded_shapes, home, tmp_path):
    """A folder of shapes that is not in the library yet, and is quick to add."""
    shutil.copy(_encoded_shapes, home)
    return pictures.draw_all(tmp_path / "shapes")


@pytest.fixture
def library(shapes):
    index([shapes], silent)
    return shapes


@pytest.fixture(scope="session")
def _encoded_photos(siglip, tmp_path_factory):
    """Three photographs, and a catalogue that already has their vectors and faces."""
    root = _home_at(tmp_path_factory.mktemp("photos"))
    (root / "photos").mkdir()
    for name in ("astronaut", "coffee", "rocket"):
        pictures.photo(name).save(root / f"photos/photo-{name}.jpg", quality=90)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STORYBOARDER_HOME", str(root))
        index([root / "photos"], silent)
        with open_catalogue() as catalogue:
            catalogue.remove_folder(root / "photos")
    return root


@pytest.fixture
def photos(_encoded_photos, home, tmp_path):
    """A library of a portrait, a cup of coffee, and a rocket on its pad at dusk."""
    shutil.copy(_encoded_photos / "catalogue.db", home)
    index([folder := shutil.copytree(_encoded_photos / "photos", tmp_path / "photos")], silent)
    return folder


@pytest.fixture
def command(tmp_path):
    """Runs the real command in a process of its own."""

    def run(*arguments, stdin="", **environment):
        return subprocess.run(
            [sys.executable, "-m", "storyboarder", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env={**os.environ, "PYTHONUTF8": "1", **environment},
            timeout=300,
        )

    return run


@pytest.fixture
def hub(monkeypatch):
    """A local stand-in for the hub, serving `files` by name and noting the ranges and tokens that it is sent.

    Each of `replies`, a status with its headers and body, answers one request before any file does.
    """
    state = SimpleNamespace(
        files={}, replies=[], starts=[], tokens=[], drop_after=None, stall=None, honours_ranges=True
    )

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            data = state.files.get(self.path.rpartition("/")[2])
            start = int(self.headers["Range"][len("bytes=") : -1]) * state.honours_ranges
            state.starts.append(start)
            state.tokens.append(self.headers["Authorization"])
            if state.replies:
                status, headers, body = state.replies.pop(0)
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)
                return
            if data is None or start >= len(data):
                self.send_error(404 if data is None else 416)
                return
            self.send_response(206 if state.honours_ranges else 200)
            self.send_header("Content-Length", str(len(data) - start))
            self.end_headers()
            self.wfile.write(data[start:][: state.drop_after])
            if state.stall:
                state.stall.wait(60)

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    state.url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("HF_ENDPOINT", state.url)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    yield state
    if state.stall:
        state.stall.set()
    server.shutdown()
    server.server_close()
