from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtWidgets import QApplication

import pictures
from storyboarder.library.filtering import matching_rows
from storyboarder.library.indexing import index
from storyboarder.library.search import Library
from storyboarder.library.sizes import PICTURE_SIZES
from storyboarder.library.tags import TagFilter
from storyboarder.progress import silent
from storyboarder.ui import drag_data

SCRIPT = "INT. HALL - DAY\n\nA red circle rolls in.\n\nEXT. LIGHTHOUSE & PIER - DAY\n\nA blue square waits.\n"


def shown(user):
    return [Path(picture.path).stem for picture in user.window.library.grid.tiles.listing or ()]


def tick(user, text):
    next(action for action in user.window.library.filters.actions() if action.text() == text).trigger()


def select(user, index):
    grid = user.window.library.grid
    cell = grid.tiles.index(*divmod(index, grid.tiles.columns))
    grid.scrollTo(cell)
    user.qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.visualRect(cell).center())
    user.wait(lambda: grid.current)


@pytest.fixture
def reel(shapes):
    (shapes / "scout").mkdir()
    for name in ("pink-arrow", "purple-ring"):
        (shapes / f"{name}.png").rename(shapes / "scout" / f"{name}.png")
    (shapes / "bad.jpg").touch()
    frames = pictures.still("orange-stripes", 12) + [pictures.shape("pink-arrow").rotate(step) for step in range(24)]
    pictures.film(shapes / "a reel.mp4", frames, lambda stream: stream.metadata.update(timecode="01:00:00:00"))
    index([shapes], silent)
    return shapes


def test_pictures_are_found_by_words_and_by_example_and_put_on_the_board(library_user, tmp_path):
    pane = library_user.window.library
    library_user.wait(lambda: shown(library_user) == sorted(pictures.SHAPES))
    library_user.qtbot.keyClicks(pane.search, "a purple ring")
    library_user.wait(lambda: shown(library_user)[0] == "purple-ring")
    select(library_user, 0)
    assert not pane.grid.tiles.tile(pane.grid.currentIndex()).pixmap.isNull()
    library_user.drop(drag_data.background_data(pane.grid.current), library_user.card(2).frame.center())
    assert (library_user.frames[2], library_user.board.panels[2].locked) == ("purple-ring", True)

    pictures.shape("yellow-star").rotate(20, fillcolor="white").save(tmp_path / "example.jpg")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "example.jpg")])
    library_user.drop(data, pane.search.geometry().center(), pane)
    library_user.wait(lambda: shown(library_user)[0] == "yellow-star")
    select(library_user, 1)
    second = shown(library_user)[1]
    pane.similar.trigger()
    library_user.wait(lambda: shown(library_user)[0] == second)
    select(library_user, 0)
    library_user.qtbot.keyClick(pane.grid, Qt.Key.Key_Return)
    assert library_user.frames[2] == second

    pane.search.clear()
    library_user.wait(lambda: shown(library_user) == sorted(pictures.SHAPES))


def test_a_scene_is_limited_to_a_folder_and_a_clips_still_is_scrubbed(reel, start):
    user = start()
    pane = user.window.library
    user.window.editor.insertPlainText(SCRIPT)
    user.wait_for_frames()
    assert user.frames == ["red-circle", "blue-square"]

    user.window.document.select(1)
    user.pick(pane.folders, "    scout  (2)")
    user.wait(lambda: shown(user) == ["pink-arrow", "purple-ring"])
    pane.limits.aboutToShow.emit()
    board, scene = pane.limits.actions()[:2]
    assert (board.text(), scene.text()) == ("Limit the Board to scout", "Limit EXT. LIGHTHOUSE && PIER - DAY to scout")
    scene.trigger()
    assert [entry.is_stale for entry in user.board.entries] == [False, True]
    user.wait_for_frames()
    assert user.frames[0] == "red-circle"
    assert {Path(found.background.path).parent.name for found in user.board.panels[1].alternatives} == {"scout"}
    assert pane.note.text() == "This scene is limited to scout  ·  1 skipped"

    pane.skipped.trigger()
    assert "It is empty, damaged or not a picture (1 file)" in QApplication.activeModalWidget().text.toPlainText()
    QApplication.activeModalWidget().reject()

    pane.show_folder(None)
    user.wait(lambda: shown(user)[:2] == ["a reel"] * 2)
    assert not pane.scrub.isEnabled()
    select(user, 1)
    pane.use.trigger()
    pane.scrub.trigger()
    scrubber = QApplication.activeModalWidget()
    user.wait(scrubber.use.isEnabled)
    user.qtbot.keyClick(scrubber.slider, Qt.Key.Key_Home)
    user.qtbot.keyClick(scrubber.slider, Qt.Key.Key_Right)
    scrubber.use.click()
    frame = user.board.panels[1].frame.background
    assert (frame.timecode, frame.embedded_timecode) == (round(13 / 24, 3), "01:00:00:13")
    user.wait(lambda: frame.digest in user.window.document.media)


def test_an_unplugged_folder_can_still_be_browsed(library, start):
    library.rename(library.with_name("away"))
    user = start()
    user.wait(lambda: user.window.library.folders.count() == 2)
    user.pick(user.window.library.folders, "shapes  (offline)")
    user.wait(lambda: len(shown(user)) == len(pictures.SHAPES))
    select(user, 0)
    grid = user.window.library.grid
    assert not grid.tiles.tile(grid.currentIndex()).pixmap.isNull()


def test_a_shot_size_narrows_both_browsing_and_searching(library_user):
    pane, library = library_user.window.library, Library().index()
    by_size = {
        size: [Path(library.pictures[row].path).stem for row in matching_rows(library, TagFilter(size))]
        for size in PICTURE_SIZES
    }
    most, fewest = (pick(PICTURE_SIZES, key=lambda size: len(by_size[size])) for pick in (max, min))
    library_user.wait(lambda: shown(library_user) == sorted(pictures.SHAPES))
    for size in (fewest, most):
        tick(library_user, size.title())
        library_user.wait(lambda size=size: shown(library_user) == by_size[size])
    last = by_size[most][-1]
    library_user.qtbot.keyClicks(pane.search, last.replace("-", " "))
    library_user.wait(lambda: shown(library_user)[0] == last)
    tick(library_user, fewest.title())
    library_user.wait(lambda: sorted(shown(library_user)) == by_size[fewest])
    tick(library_user, "All Pictures")
    library_user.wait(lambda: sorted(shown(library_user)) == sorted(pictures.SHAPES))


def test_faces_and_surroundings_narrow_the_library_together(photos, start):
    user = start()
    user.wait(lambda: len(shown(user)) == 3)
    for text, left in [
        ("No Faces", ["photo-coffee", "photo-rocket"]),
        ("Outside", ["photo-rocket"]),
        ("Day", []),
        ("Outside", ["photo-coffee"]),
        ("With Faces", ["photo-astronaut"]),
    ]:
        tick(user, text)
        user.wait(lambda left=left: shown(user) == left)
    assert user.window.library.note.text() == "Only: with faces, day"
