"""Where the window's sketches come from."""

from storyboarder.board.recipes import StageRecipe
from storyboarder.ui.application import opened_on


def set_of(user, index):
    return user.board.panels[index].frame.background.staging.blocking.set


def test_only_the_first_launch_opens_on_the_sample_and_a_missing_model_is_explained(bare_home, hub, start):
    user = start(lambda: opened_on(None))
    user.wait_for_frames()
    assert [set_of(user, index) for index in range(5)] == ["kitchen", "beach", "beach", "forest", "harbour"]
    user.wait(lambda: user.banner_text.startswith("Cannot download the picture model"))
    assert not user.window.document.is_modified
    later = start(lambda: opened_on(None))
    later.wait_for_files()
    assert later.board.panels == ()


def test_any_panel_takes_its_frame_from_any_source(library_user):
    library_user.type(" A submarine surfaces in the harbour.")
    library_user.wait(lambda: "fits 1 panel" in library_user.banner_text)
    before = library_user.board
    library_user.click_banner("Sketch It")
    library_user.wait_for_frames()
    assert (set_of(library_user, 5), library_user.board.panels[:5]) == ("harbour", before.panels[:5])
    library_user.pick(library_user.window.frame_pane.source, "Library")
    library_user.wait_for_frames()
    assert library_user.board.panels[5].frame.background == before.panels[5].frame.background
    library_user.pick(library_user.window.source_pane.source, "Sketches")
    library_user.wait_for_frames()
    assert [type(panel.frame.background) for panel in library_user.board.panels] == [StageRecipe] * 6


def test_the_banner_adds_a_shot_of_each_event_as_one_undo_step(bare_home, hub, start, tmp_path):
    script = tmp_path / "script.fountain"
    script.write_text("INT. OFFICE - DAY\n\nAnn runs in. She sits down.\n")
    user = start(lambda: opened_on(script))
    user.wait_for_frames()
    banner = user.window.status.banner

    def is_offered():  # The import's summary and the missing model are told first.
        if "Add Shots" not in banner.buttons and "Dismiss" in banner.buttons:
            user.click_banner("Dismiss")
        return "Add Shots" in banner.buttons

    user.wait(is_offered)
    banner.buttons["Add Shots"].click()
    user.wait_for_frames()
    poses = [panel.frame.background.staging.blocking.actors[0].pose for panel in user.board.panels]
    assert poses == ["run", "sit"]
    user.window.document.undo()
    assert len(user.board.panels) == 1
