import subprocess
import sys

import pytest

from exported import pages

TARGETS = ["a.pdf", "a.png", "a/", "a.mp4", "a.gif", "a.otio", "a.xml", "a.edl", "a.csv"]


class Stop(Exception):
    pass


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("target", TARGETS)
def test_cancelling_at_the_last_moment_leaves_everything_as_it_was(write, tmp_path, target):
    def cancel_at(last):
        def report(progress):
            if (progress.task, progress.done) == (last.task, last.done):
                raise Stop

        with pytest.raises(Stop):
            write(target, "Other. Words. Here.", report=report, size=200)

    seen = []
    write(target, report=seen.append, size=160)
    before = contents(tmp_path)
    cancel_at(seen[-1])
    assert contents(tmp_path) == before
    write.folder = tmp_path / "new"
    write.folder.mkdir()
    cancel_at(seen[-1])
    assert contents(write.folder) == {}


@pytest.mark.parametrize(("target", "folder"), [("a.xml", "a-frames"), ("a/", "a")])
def test_the_next_export_clears_up_after_a_killed_one(write, tmp_path, target, folder):
    write("board.sbrd")
    code = """if True:
        import os, sys
        from storyboarder.cli import main
        from storyboarder.export.job import Job

        def die_after_two_frames(job, task, items):
            yield from list(items)[:2]
            if task == "Drawing frames":
                os._exit(9)

        Job.tracked = die_after_two_frames
        main(["export", "board.sbrd", "--size", "160", "-o", sys.argv[1]])
    """
    assert subprocess.run([sys.executable, "-c", code, target], cwd=tmp_path).returncode == 9
    (staging,) = (tmp_path / folder).iterdir()
    assert staging.stat().st_mode == (tmp_path / folder).stat().st_mode  # Frames inherit this on Windows.
    theirs = tmp_path / folder / ".storyboarder-my_notes"
    theirs.mkdir()
    (theirs / "notes.txt").touch()
    write(target, size=160)
    assert list(tmp_path.rglob(".*")) == [theirs]


@pytest.mark.skipif(sys.platform == "win32", reason="there is no limit on a file's size to set")
def test_a_write_that_fails_is_reported_and_harms_nothing(write, tmp_path):
    write("board.sbrd")
    for target in TARGETS:
        write(target, "Earlier.", size=160)
    before = contents(tmp_path)
    code = """if True:
        import resource, sys
        from pathlib import Path
        from storyboarder.storage.opening import read_board
        from storyboarder.errors import StoryboarderError
        from storyboarder.export.exporter import export
        from storyboarder.export.options import Options

        board, stills, _ = read_board(Path("board.sbrd"))
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
        for target in sys.argv[1:]:
            try:
                export(board, stills, target, "", Options(size=320))
            except StoryboarderError as error:
                print(error)
    """
    run = subprocess.run([sys.executable, "-B", "-c", code, *TARGETS], cwd=tmp_path, capture_output=True, text=True)
    failed = [tmp_path / "a-frames" if t in ("a.otio", "a.xml", "a.edl") else t.strip("/") for t in TARGETS]
    assert [line.partition(" (")[0] for line in run.stdout.splitlines()] == [
        f"Cannot write {name}" for name in failed
    ], run.stderr
    assert contents(tmp_path) == before


def test_the_command_line_passes_its_options_on(command, tmp_path):
    flags = ["--per-page", "1", "--cover", "--fields", "action,page", "--paper", "Letter", "--fps", "25"]
    result = command("draft", "-", "--source", "none", "-o", "a.pdf", "-o", "a.csv", *flags, stdin="One. Two.")
    assert result.returncode == 0, result.stderr
    assert pages(tmp_path / "a.pdf")[1:] == ["One. Page 2 of 3", "Two. Page 3 of 3"]
    assert ",00:00:02:00,2,50," in (tmp_path / "a.csv").read_text()
    refused = command("draft", "-", "-o", "a.pdf", "--fields", "colour")
    assert (refused.returncode, "'colour' is not one of title" in refused.stderr) == (2, True)
