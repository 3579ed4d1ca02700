"""Uses a bundle or an installed command as a user would, from an empty folder with an empty home.

It runs in the environment that the program came from, which it needs only to make the inputs and read the results.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
import numpy as np
import pypdfium2
from PIL import Image

from storyboarder import paths
from storyboarder.board.model import Board
from storyboarder.board.story_edits import set_text
from storyboarder.inference import checkpoint, english, voice_files
from storyboarder.storage.board_file import save_as
from storyboarder.storage.media import MediaStore

SCRIPT = (
    "EXT. BEACH - DAY\n\nMara runs along the shore.\n\nMARA\nWait for me!\n\nINT. KITCHEN - NIGHT\n\nA dog sleeps.\n"
)
_TIMEOUT = 600  # This is in seconds.


class App:
    """The program under test, run in `folder`, offline, and with none of this user's settings or files."""

    def __init__(self, program: Path, folder: Path, is_bundle: bool):
        self.program, self.folder, self.is_bundle = program, folder, is_bundle
        self.user = folder / "user"
        self.user.mkdir()
        ours = ("PYTHON", "VIRTUAL_ENV", "STORYBOARDER", "QT_")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environment |= {"STORYBOARDER_HOME": str(folder / "home"), "HF_HUB_OFFLINE": "1"}
        self.environment |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"), str(self.user))
        self.environment["ORT_DISABLE_TELEMETRY"] = "0"  # The program itself has to switch it off.

    def run(self, *arguments: str) -> str:
        done = subprocess.run(
            [self.program, *arguments], cwd=self.folder, env=self.environment, capture_output=True, timeout=_TIMEOUT
        )
        has_spacy = self.is_bundle or (self.folder / "home/models" / english.NAME).exists()
        lacks_spacy = has_spacy and b"spaCy" in done.stderr  # A draft goes on without it, and only warns.
        if done.returncode or b"Traceback" in done.stderr or lacks_spacy or b"cannot be drawn" in done.stderr:
            sys.exit(f"FAILED: storyboarder {' '.join(arguments)}\n{done.stderr.decode(errors='replace')}")
        return done.stdout.decode()

    def panels(self, *arguments: str) -> list[dict[str, Any]]:
        return list(json.loads(self.run(*arguments, "--json"))["panels"])


def expect(claim: str, holds: object) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def check_contents(app: App) -> None:
    root = app.program.parent.parent if sys.platform == "darwin" else app.program.parent
    expect("torch is left out", not any(root.rglob("*libtorch*")) and not any(root.rglob("torch_cpu*")))
    expect("the licences are in", any(root.rglob("licences/README.txt")))
    expect("the GPL's text is in", any(root.rglob("licences/common/GPL-3.0.txt")))
    expect("the manual is in", all(any(root.rglob(f"bundled/{name}")) for name in ("README.md", "docs/shortcuts.md")))
    findings = app.run("doctor").splitlines()
    expect("the sound library loads", any(line.startswith("Sound") for line in findings))
    expect("Piper has its pronunciations", any(root.rglob("piper/espeak-ng-data/en_dict")))
    expect("no bundled model is damaged", not any(line.startswith("Damaged") for line in findings))
    pipeline = next(line for line in findings if line.startswith("English"))
    expect("spaCy's pipeline is the bundled one", str(root) in pipeline)


def check_exports(app: App) -> None:
    folder = app.folder
    (folder / "story.fountain").write_text(SCRIPT)
    panels = app.panels("draft", "story.fountain", "--source", "sketch", "-o", "board.sbrd")
    expect("a script is sketched", [panel["frame"]["source"] for panel in panels] == ["sketch"] * 3)
    files = [f"board.{ending}" for ending in ("pdf", "html", "png", "mp4", "gif", "otio", "xml", "edl", "csv")]
    app.run("export", "board.sbrd", "--size", "640", *(f"-o{name}" for name in [*files, "frames/"]))
    expect("every export is written", all((folder / name).stat().st_size for name in [*files, "frames/003.png"]))
    text = pypdfium2.PdfDocument((folder / "board.pdf").read_bytes())[0].get_textpage().get_text_bounded()
    expect("the PDF has its text", "Wait for me!" in text)
    with av.open(str(folder / "board.mp4")) as video:
        length = sum(1 for _ in video.decode(video=0))
    expect("the video has every frame", length == round(24 * sum(panel["duration"] for panel in panels)))
    words = str(app.panels("draft", "board.pdf", "--source", "none"))
    expect("a PDF is read, by a child process", "Wait for me!" in words)
    panels = app.panels("draft", "story.fountain", "--source", "storygan")
    expect("StoryGAN draws", all(panel["frame"] for panel in panels))


def check_stage(app: App) -> None:
    """Without OpenGL a draft goes on with cartoons, so succeeding is not enough."""
    driver = next(line for line in app.run("doctor").splitlines() if line.startswith("OpenGL"))
    expect(f"the renderer's process starts ({' '.join(driver.split())})", ", on " in driver)
    panels = app.panels("export", "board.sbrd")
    expect("the sketches are on the 3-D stage", all("staging" in panel["frame"] for panel in panels))
    shades = [np.asarray(Image.open(path).convert("L")) for path in sorted(app.folder.glob("frames/*.png"))]
    expect(
        "the stage is drawn, by day and by night", min(map(np.std, shades)) > 10 and shades[0].mean() > shades[2].mean()
    )


def check_library(app: App) -> None:
    shutil.copy(app.folder / "board.mp4", app.folder / "frames")
    panels = app.panels("draft", "story.fountain", "--library", "frames", "-k", "20")
    found = {Path(other["path"]).suffix for panel in panels for other in panel["alternatives"]}
    expect("pictures and a clip are decoded, by a child process, and searched", found == {".png", ".mp4"})


def check_voices(app: App) -> None:
    app.run("export", "board.sbrd", "--voices", "--size", "160", "-o", "spoken.mp4")
    app.run("export", "board.sbrd", "--audio", "spoken.mp4", "--size", "160", "-o", "scored.mp4")
    with av.open(str(app.folder / "scored.mp4")) as video:
        loudest = max(np.abs(frame.to_ndarray()).max() for frame in video.decode(audio=0))
    expect("a line is spoken, read back as an audio file, and heard in the video", loudest > 0.1)


def check_window(app: App) -> None:
    """The window's worker has to find the frames, and autosave has to store them."""
    save_as(set_text(Board(source="sketch"), SCRIPT), MediaStore(), app.folder / "waiting.sbrd")
    with _display() as display:
        window = subprocess.Popen([app.program, "waiting.sbrd"], cwd=app.folder, env=app.environment | display)
        try:
            deadline, is_filled = time.monotonic() + _TIMEOUT, False
            while not is_filled and window.poll() is None and time.monotonic() < deadline:
                time.sleep(2)
                is_filled = all("staging" in (panel["frame"] or {}) for panel in app.panels("export", "waiting.sbrd"))
            expect(
                "the window opens, drafts on the stage in a worker process and saves",
                is_filled and window.poll() is None,
            )
        finally:
            window.kill()
            window.wait()


def check_privacy(app: App) -> None:
    """With telemetry on, ONNX Runtime writes a device id and a queue of events under the user's home."""
    expect("ONNX Runtime kept no telemetry, in any process", not any(app.user.rglob("*onnxruntime*")))


@contextmanager
def _display() -> Iterator[dict[str, str]]:
    if sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ:
        cookies = os.environ.get("XAUTHORITY") or Path.home() / ".Xauthority"  # The program has another home.
        yield {"XAUTHORITY": str(cookies)}
        return
    if not shutil.which("Xvfb"):
        sys.exit("FAILED: the window cannot be checked without a display; install Xvfb.")
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            yield {"DISPLAY": f":{int(server.stdout.readline())}"}
        finally:
            server.terminate()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--installed", action="store_true", help="the program is pip's, and not a bundle")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        app = App(arguments.program.resolve(), Path(scratch), is_bundle=not arguments.installed)
        if app.is_bundle:
            check_contents(app)
        check_exports(app)
        check_stage(app)
        if checkpoint.BASE.is_present() and sys.platform != "win32":  # There a link needs an administrator.
            shutil.rmtree(app.folder / "home/models", ignore_errors=True)
            (app.folder / "home/models").symlink_to(paths.home("models"))
            check_library(app)
            if "ljspeech" in voice_files.downloaded():
                check_voices(app)
            else:
                print("NOT CHECKED: the scratch read, which needs a voice; `storyboarder setup --voices` fetches them.")
        else:
            print("NOT CHECKED: the library, which needs the picture model; `storyboarder setup` fetches it.")
        check_window(app)
        check_privacy(app)


if __name__ == "__main__":
    main()
