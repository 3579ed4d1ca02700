from PySide6.QtCore import Qt

from boards import captions
from pictures import STORY_FRAMES


def test_a_drag_of_continuity_and_a_choice_each_rank_again_in_one_step(library_user):
    before, slider = library_user.board, library_user.window.source_pane.continuity
    slider.setSliderDown(True)
    for step in (6, 8, 10):
        slider.setSliderPosition(step)
    slider.setSliderDown(False)
    assert (library_user.board.continuity, [entry.is_stale for entry in library_user.board.entries]) == (1, [True] * 5)
    library_user.wait_for_frames()
    library_user.press("Ctrl+Z")
    assert (library_user.board, slider.value()) == (before, 5)

    library_user.click(library_user.card(1).slot(2))
    assert [entry.is_stale for entry in library_user.board.entries] == [True, False, True, True, True]
    library_user.wait_for_frames()
    library_user.press("Ctrl+Z")
    assert library_user.board == before


def test_a_search_text_finds_the_frame_and_leaves_the_caption(library_user):
    before, pane = library_user.board, library_user.window.frame_pane
    library_user.qtbot.keyClicks(pane.search, "a pink arrow")
    library_user.wait_for_frames()
    assert (library_user.frames, captions(library_user.board)) == ([*STORY_FRAMES[:4], "pink-arrow"], captions(before))
    pane.search.setFocus()
    library_user.press("Ctrl+Z")
    assert (library_user.board, pane.search.text()) == (before, "")


def test_more_like_an_alternative_and_back(library_user):
    liked, pane = library_user.card(4).alternatives[1].background, library_user.window.frame_pane
    assert pane.like.isEnabled()  # as soon as the frame has arrived
    library_user.qtbot.keyClick(library_user.window.strip, Qt.Key.Key_Down)
    library_user.window.strip.setFocus()
    library_user.press("L")
    library_user.wait_for_frames()
    assert (library_user.board.panels[4].like, pane.like.text()) == (liked, "Back to the Words")
    pane.like.click()
    library_user.wait_for_frames()
    assert (library_user.board.panels[4].like, library_user.frames) == (None, STORY_FRAMES)


def test_a_damaged_generator_is_explained_and_the_frames_stay(script_user, tmp_path):
    window, frames = script_user.window, [panel.frame.background for panel in script_user.board.panels]
    (tmp_path / "mine.onnx").write_bytes(b"not a model")
    window.scheduler.set_generator(str(tmp_path / "mine.onnx"))
    script_user.pick(window.source_pane.source, "StoryGAN")
    assert window.source_pane.caveat.isVisible()
    assert "only the world that mine.onnx was trained on" in window.source_pane.caveat.text()
    script_user.wait(lambda: "mine.onnx" in script_user.banner_text)
    assert [panel.frame.background for panel in script_user.board.panels] == frames
    script_user.click_banner("Use the Bundled Model")
    assert (script_user.board.generator, "mine.onnx" in script_user.banner_text) == (None, False)
