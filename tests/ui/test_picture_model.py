"""Choosing the large picture model in the window."""

import shutil
import threading
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QApplication, QLabel

import pictures
from storyboarder.inference import checkpoint, model_setting

pytestmark = pytest.mark.usefixtures("own_models")


def opened_dialog(user):
    user.wait(QApplication.activeModalWidget)
    return QApplication.activeModalWidget()


def test_the_cost_comes_first_the_library_serves_meanwhile_and_one_can_go_back(hub, library, start, tmp_path):
    user = start()
    indexer = user.window.indexer
    hub.files[checkpoint.WEIGHTS], hub.drop_after, hub.stall = bytes(20 << 20), 2 << 20, threading.Event()
    user.choose("Library", "Picture Model…")
    dialog = opened_dialog(user)
    costs = [label.text() for label in dialog.costs.findChildren(QLabel)]
    assert {"3.5 GB, once", "under a minute for 8 pictures, on the CPU"} < set(costs)
    assert hub.starts == []
    dialog.large.click()
    dialog.buttons.primary.click()
    user.wait(lambda: user.banner_text.startswith("Downloading the large picture model 10%"))

    user.type("A pink arrow flies by.")
    user.wait_for_frames()
    assert user.frames[-1] == "pink-arrow"
    indexer.add(pictures.draw_all(tmp_path / "more", ["red-circle"]))
    # The folder does not wait for the large model, whose download then carries on.
    user.wait(lambda: indexer.pictures == 9 and indexer.is_on_large_model and hub.starts[:2] == [0, 2 << 20])

    user.choose("Library", "Picture Model…")
    dialog = opened_dialog(user)
    dialog.base.click()
    dialog.delete.click()
    dialog.buttons.primary.click()
    user.wait(lambda: not indexer.is_busy)
    assert (model_setting.chosen(), checkpoint.LARGE.size_on_disk(), indexer.error) == ("base", 0, None)


def test_it_is_suggested_on_a_gpu_until_the_user_has_chosen(library, start, monkeypatch):
    user = start()
    scheduler = user.window.scheduler
    user.wait(lambda: scheduler.device and not user.window.indexer.is_busy and not user.window.indexer.progress)
    assert "large picture model" not in user.banner_text
    scheduler.device = "CUDA"
    scheduler.changed.emit()
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=2e9))
    user.click_banner("See the Cost…")
    dialog = opened_dialog(user)
    dialog.large.click()
    assert "needs 7.0 GB of disk, and 2.0 GB is free" in dialog.note.text()
    assert not dialog.buttons.primary.isEnabled()
    dialog.reject()
    user.click_banner("Keep the Base Model")
    assert ("large picture model" in user.banner_text, model_setting.chosen()) == (False, "base")
