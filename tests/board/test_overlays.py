from dataclasses import replace

import pytest

from storyboarder.board import overlay_edits, story_edits
from storyboarder.board.model import Board
from storyboarder.board.overlays import MAX_OVERLAYS
from storyboarder.errors import StoryboarderError
from storyboarder.importing.importer import import_file, import_new_draft, read_file
from storyboarder.story.supers import Super

SCRIPT = 'EXT. PARIS - DAY\n\nRoofs. SUPER: "Paris"\n\nA cat yawns.\n'


def texts(board):
    return [panel.frame.texts for panel in board.panels]


def test_a_super_follows_the_script_as_it_is_typed_and_leaves_nothing_parked():
    board = story_edits.set_text(Board(), "EXT. PARIS - DAY\n\nA cat yawns.\n")
    for end in range(1, len(line := 'Roofs. SUPER: "Paris"') + 1):
        board = story_edits.set_text(board, f"EXT. PARIS - DAY\n\n{line[:end]}\n\nA cat yawns.\n")
    assert texts(board) == [["Paris"], []]
    assert texts(story_edits.set_text(board, SCRIPT.replace(' SUPER: "Paris"', ""))) == [[], []]
    assert story_edits.set_text(board, "EXT. PARIS - DAY\n\nA cat yawns.\n").parked == ()


def test_a_moved_super_keeps_its_place_when_reworded_and_a_removed_one_stays_away():
    board = story_edits.set_text(Board(), SCRIPT)
    panel, reworded = board.panels[0], SCRIPT.replace('"Paris"', '"Paris, 1942"')
    moved = overlay_edits.set_overlay(board, panel.id, 0, replace(panel.frame.overlays[0], x=0.2))
    (overlay,) = story_edits.import_new_draft(moved, reworded).panels[0].frame.overlays
    assert (overlay.text, overlay.x, moved.panels[0].is_worked_on) == ("Paris, 1942", 0.2, True)
    assert texts(story_edits.set_text(overlay_edits.set_overlay(board, panel.id, 0, None), reworded)) == [[], []]


def test_a_label_that_ends_its_paragraph_takes_the_next_if_that_looks_like_a_title():
    opening = "EXT. PARIS - DAY\n\n" + "".join(f"Bird {n} flies.\n\n" for n in range(6))
    board = story_edits.set_text(Board(), opening + "TITLE OVER:\n\n> _PARIS_ <\n\nRain.\n\nSun.\n\nSnow.\n")
    assert texts(board)[6:9] == [[], ["PARIS"], []]
    for old, new, shown in (("_PARIS_", "ROME", ["ROME"]), ("_PARIS_", "Words rise.", []), ("TITLE OVER:", "Go.", [])):
        assert texts(story_edits.set_text(board, board.story.text.replace(old, new)))[7] == shown


def test_a_duplicate_has_the_super_once_and_another_shot_has_none():
    board = story_edits.set_text(Board(), SCRIPT)
    assert texts(story_edits.duplicate(board, [board.panels[0].id])) == [["Paris"], ["Paris"], []]
    assert texts(story_edits.add_shot(board, board.panels[0].id)) == [["Paris"], [], []]


def test_a_tables_supers_and_sounds_reach_the_client_but_its_notes_do_not(tmp_path):
    table = tmp_path / "spot.csv"
    rows = "Video,Audio,Super,Notes\nA cup.,SFX: Pour.,{},Legal: ask Bo\nA bag.,LEGAL: Terms apply.,,Music: too dear\n"
    table.write_text(rows.format("Wake up"))
    board, media, _ = import_file(table, Board())
    assert texts(board) == [["Wake up"], ["Terms apply."]]
    assert [panel.client_notes for panel in board.panels] == ["SFX: Pour.", ""]
    table.write_text(rows.format("Get up"))
    assert texts(import_new_draft(board, read_file(table, "auto", media))) == [["Get up"], ["Terms apply."]]


def test_a_full_frame_refuses_another_text():
    board = story_edits.set_text(Board(), "A cat yawns.")
    for _ in range(MAX_OVERLAYS):
        board = overlay_edits.add_text(board, board.panels[0].id, Super("Hi", "super"))
    with pytest.raises(StoryboarderError, match="remove one first"):
        overlay_edits.add_text(board, board.panels[0].id, Super("Hi", "super"))
