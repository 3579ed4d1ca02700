"""A panel is stale exactly when its request has changed."""

from dataclasses import fields, replace

import pytest

from boards import drafted, filled
from storyboarder.board import edits, request_edits, story_edits
from storyboarder.board.frame import Alternative, Picture
from storyboarder.board.request import DraftResult, FrameRequest, SourceSettings
from storyboarder.board.results import take_results
from storyboarder.board.shot import Shot
from storyboarder.story.headings import SceneContext
from storyboarder.story.model import Beat, Speech


def stale(board):
    return [index for index, entry in enumerate(board.entries) if entry.is_stale]


def test_a_choice_pulls_on_the_unlocked_library_panels_within_five_beats():
    board = drafted(" ".join(f"Beat number {n} passes." for n in range(14)))
    ids = [panel.id for panel in board.panels]
    board = filled(edits.change(edits.change(board, [ids[6], ids[4]], locked=True), [ids[8]], source="sketch"))
    assert stale(request_edits.pull_neighbours(board, [ids[6]])) == [1, 2, 3, 5, 7, 9, 10, 11]
    assert stale(request_edits.pull_neighbours(filled(replace(board, continuity=0)), [ids[6]])) == []


def test_a_choice_does_not_pull_across_a_scene_heading():
    board = drafted("INT. HALL - DAY\n\nShe waits.\n\nHe comes.\n\nEXT. PARK - DAY\n\nA dog runs.\n")
    first = board.panels[0].id
    assert stale(request_edits.pull_neighbours(edits.choose(board, first, Picture("library", "x")), [first])) == [1]


def test_more_like_the_frame_on_show_keeps_it():
    board = drafted("One here. Two here.")
    panel = board.panels[0]
    liked = request_edits.more_like(board, panel.id, panel.frame.background)
    assert (stale(liked), liked.panels[0].locked) == ([0], True)
    assert not request_edits.more_like(board, panel.id, Picture("library", "other")).panels[0].locked
    assert liked.entries[0].request != board.entries[0].request


SCRIPT = """INT. KITCHEN - NIGHT

Ann cooks.

INT. HALL - CONTINUOUS

A dog barks.

.THE DOG'S POV

A door opens.

EXT. PARK - DAY

Bo runs.
"""


@pytest.mark.parametrize("edit", [story_edits.set_text, story_edits.import_new_draft])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("INT. KITCHEN - NIGHT", "EXT. BEACH - NIGHT", [0]),
        ("NIGHT", "DAY", [0, 1, 2]),
        ("HALL", "CELLAR", [1, 2]),
        ("INT. HALL - CONTINUOUS\n\n", "", [1, 2]),
        ("PARK - DAY", "PARK - DAY #7#", []),
        ("Bo runs.", "Bo runs.\n\nRain.", [4]),
    ],
)
def test_a_heading_bears_on_its_scene_and_on_those_that_carry_on_from_it(edit, old, new, expected):
    assert stale(edit(drafted(SCRIPT), SCRIPT.replace(old, new))) == expected


def test_a_new_draft_marks_the_scenes_whose_time_it_changed():
    board = story_edits.import_new_draft(drafted(SCRIPT), SCRIPT.replace("NIGHT", "DAY"))
    assert [panel.changed for panel in board.panels] == [True, True, True, False]


def test_a_beat_that_is_moved_to_another_scene_is_drafted_again():
    board = drafted(SCRIPT)
    moved = story_edits.move(board, board.panels[0].id, None, scene=3)
    assert [entry.beat.action for entry in moved.entries if entry.is_stale] == ["Ann cooks."]


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ({"continuity": 1}, [0]),
        ({"folder": "/scout"}, [0]),
        ({"seed": 1}, [1, 2]),
        ({"generator": "own.onnx"}, [2]),
        ({"k": 2}, [0, 1, 2]),
        ({"aspect": 2.39}, [1]),
        ({"look": "grey", "numbering": "scene"}, []),
    ],
)
def test_a_setting_bears_only_on_the_sources_that_read_it(setting, expected):
    board = drafted("One here. Two here. Three here.")
    for panel, source in zip(board.panels, ["library", "sketch", "storygan"], strict=True):
        board = filled(edits.change(board, [panel.id], source=source))
    assert stale(replace(board, **setting)) == expected


def test_a_scene_keeps_its_folder_when_its_heading_is_edited():
    board = drafted(SCRIPT)
    board = request_edits.limit_to_folder(board, [board.story.scenes[0].id], "/scout/kitchen")
    assert stale(board) == [0]
    board = story_edits.set_text(board, SCRIPT.replace("INT. KITCHEN", "INT. GALLEY"))
    assert [entry.settings.folder for entry in board.entries] == ["/scout/kitchen", None, None, None]


def test_a_result_for_an_earlier_request_is_dropped():
    asked = story_edits.set_text(drafted(SCRIPT), SCRIPT.replace("cooks", "eats"))
    draft = DraftResult((asked.entries[0].request.result([Alternative(Picture("library", "late"), 1)]),))
    assert take_results(asked, draft).panels[0].frame.background.digest == "late"
    for later in (
        story_edits.set_text(asked, asked.story.text.replace("KITCHEN", "BAR")),
        replace(asked, continuity=1),
        request_edits.set_source(asked, "sketch"),
    ):
        assert take_results(later, draft) == later


def test_every_part_of_a_request_is_in_its_digest_or_is_known_to_be_context():
    plain = FrameRequest(Beat("", 0, 0, "Ann cooks."))
    changes = {
        "beat": [Beat("", 0, 0, "Ann eats."), replace(plain.beat, dialogue=(Speech("ANN", "Hi."),))],
        "scene": [SceneContext(**{name: "x"}) for name in SceneContext._fields],
        "search": ["x"],
        "like": [Picture("library", "x")],
        "anchor": ["x"],
        "shot": [Shot().with_text(**texts) for texts in ({"size": "CU"}, {"angle": "low"}, {"lens": "85"})],
        "settings": [SourceSettings(**{field.name: 1}) for field in fields(SourceSettings)],
    }
    context = {"panel", "moment", "wanted", "held", "is_locked", "cast"}
    assert changes.keys() | context == {field.name for field in fields(FrameRequest)}
    requests = [plain, *(replace(plain, **{name: value}) for name, values in changes.items() for value in values)]
    assert len({request.digest for request in requests}) == len(requests)


def test_digests_stay_as_boards_have_stored_them():
    """If this fails, every saved board would be redrafted on opening."""
    assert [entry.digest for entry in drafted(SCRIPT).entries[:2]] == ["d37338cfd436f65a", "e0982b6d8ea6056d"]
