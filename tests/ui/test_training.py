"""Training a StoryGAN model from the window, with the real command."""

import sys

import pytest
from PySide6.QtCore import Qt

from storyboarder.board import story_edits
from storyboarder.storage import board_file
from storyboarder.ui.dialogs.training import PRESETS, Preset, TrainingDialog

TINY = ("--size", "64x64", "--width", "4", "--batch", "2")


@pytest.fixture
def open_dialog(user, monkeypatch):
    def open_on(folder):
        monkeypatch.setattr(user.window.file_commands.chooser, "folder", lambda title: folder)
        user.choose("Board", "Train a StoryGAN Model…")
        dialog = user.window.findChild(TrainingDialog)
        click(user, dialog.choose)
        return dialog

    return open_on


def click(user, button, text=None):
    assert button.isEnabled()
    assert text in (None, button.text())
    user.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def test_a_run_is_started_stopped_resumed_and_used(script_user, open_dialog, pipeline, tmp_path, monkeypatch):
    user = script_user
    (boards := tmp_path / "my böards").mkdir()
    board_file.save_as(script_user.board, script_user.window.document.media, boards / "one.sbrd")
    monkeypatch.setitem(PRESETS, "128x80", Preset("", TINY))
    dialog, steps = open_dialog(boards), []
    dialog.process.stepped.connect(lambda _, taken: steps.append(taken))
    click(user, dialog.run, "Start")
    user.wait(lambda: steps or not dialog.process.is_running)
    assert dialog.sheet.image.width() == 5 * 64, dialog.state.text()
    click(user, dialog.run, "Stop")
    user.wait(lambda: not dialog.process.is_running)
    assert (dialog.state.text(), dialog.use.isEnabled()) == ("Stopped. What it has learned is kept.", False)

    taken = steps[-1]
    monkeypatch.setitem(PRESETS, "128x80", Preset("", (*TINY, "--steps", str(taken + 2))))
    click(user, dialog.run, "Resume")
    dialog.close()
    user.wait(lambda: not dialog.process.is_running)
    assert steps[steps.index(taken) :] == [taken, taken + 1, taken + 2]
    assert "torch" not in sys.modules

    user.window.document.edit("Typing", story_edits.set_text(user.board, "A woman holds an accordion."))
    click(user, user.window.status.banner.buttons["Use for This Board"])
    assert (user.board.source, user.board.generator) == ("storygan", str(boards / "storygan-128x80/storygan.onnx"))
    user.wait_for_frames()
    assert user.board.panels[0].frame.background.source == "storygan"
    user.wait(lambda: "does not know: accordion" in user.banner_text)
    user.choose("Board", "Train a StoryGAN Model…")
    assert dialog.use.isEnabled()


def test_a_folder_with_no_boards_is_refused_in_the_command_s_words(user, open_dialog, tmp_path):
    dialog = open_dialog(tmp_path)
    click(user, dialog.run, "Start")
    user.wait(lambda: not dialog.process.is_running)
    assert dialog.state.text().endswith("give a folder of saved boards.")
    assert (dialog.run.text(), dialog.run.isEnabled()) == ("Start", True)


@pytest.mark.parametrize(("is_bundle", "remedy"), [(False, 'pip install ".[train]"'), (True, "from its source")])
def test_without_the_extra_it_says_what_to_do(is_bundle, remedy, open_dialog, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(sys, "frozen", is_bundle, raising=False)
    dialog = open_dialog(tmp_path)
    assert remedy in dialog.state.text()
    assert not dialog.run.isEnabled()
