from dataclasses import replace

from PIL import Image

from boards import coloured, drafted, imported
from storyboarder.board import edits, story_edits
from storyboarder.board.frame import Alternative
from storyboarder.board.model import Board
from storyboarder.drafting.board_delta import BoardDelta, BoardReplica
from storyboarder.drafting.queue import DraftQueue
from storyboarder.render import plates
from storyboarder.storage.media import MediaStore
from storyboarder.ui.controllers import frame_cache


def test_a_long_board_fills_in_parts_starting_with_the_panels_in_view(bare_home, hub, start):
    user = start()
    document, arrivals = user.window.document, []
    document.replace(story_edits.set_text(Board(source="sketch", k=1), "A dog runs in the park. " * 90), MediaStore())
    document.select(60)
    in_view = list(user.window.strip.in_view())
    document.changed.connect(lambda: arrivals.append([n for n, frame in enumerate(user.frames) if frame]))
    user.wait_for_frames()
    assert (arrivals[0], 60 in in_view, len(arrivals), document.history.undo_name) == (in_view, True, 4, None)


def test_the_drafting_process_is_sent_only_what_changed_and_still_has_the_whole_board():
    first, mirror = drafted("One here. Two here. Three here."), BoardReplica()
    noted = edits.change(first, [first.panels[1].id], notes="Low")
    moved = story_edits.move(noted, first.panels[2].id, first.panels[0].id)
    for before, board in ((None, first), (first, noted), (noted, moved)):
        bare = edits.change(board, [panel.id for panel in board.panels], alternatives=())
        assert mirror.updated(BoardDelta.between(before, board)) == bare
    update = BoardDelta.between(first, noted)
    assert (update.story, update.panels[::2]) == (None, (0, 2))


def test_panels_that_their_source_cannot_serve_do_not_hold_up_the_rest():
    board, waiting = story_edits.set_text(Board(), "A dog runs. " * 100), DraftQueue()
    waiting.in_view = range(5)
    waiting.pass_over(waiting.next(board, ["library"]).entries)
    assert waiting.next(board, ["library"]) == ("frames", list(board.entries[5:45]))
    waiting.start_over()
    assert waiting.next(board, ["library"]) == ("frames", list(board.entries[:5]))


def test_a_long_board_gets_alternatives_as_its_panels_come_into_view(bare_home, hub, start):
    user = start()
    document = user.window.document
    document.replace(story_edits.set_text(Board(source="sketch", k=3), "Ann waves in the park. " * 42), MediaStore())

    def with_alternatives():
        user.window.strip.repaint()
        user.wait_for_frames()
        return [index for index, panel in enumerate(user.board.panels) if len(panel.alternatives) > 1]

    assert with_alternatives() == (opening := list(user.window.strip.in_view()))
    frames = [panel.frame for panel in user.board.panels]
    document.select(30)
    assert with_alternatives() == [*opening, *user.window.strip.in_view()]
    assert [panel.frame for panel in user.board.panels] == frames
    assert (document.is_modified, document.history.undo_name) == (False, None)


def test_frames_are_drawn_before_the_viewers_picture_and_that_before_any_alternative(user, monkeypatch):
    media, widths = MediaStore(), []
    board = coloured("One here. Two here.", ["red", "blue"], media)
    others = [Alternative(imported(Image.new("RGB", (40, 30), colour), media), 1) for colour in ("green", "white")]
    board = edits.change(replace(board, source="none"), [board.panels[1].id], alternatives=tuple(others))

    def load_plate(background, media, width, *rest):
        widths.append(width)
        return plates.load_plate(background, media, width, *rest)

    monkeypatch.setattr(frame_cache, "load_plate", load_plate)
    user.window.document.replace(board, media)
    user.wait(lambda: len(widths) == 5)
    alternative, frame, viewer = sorted(set(widths))
    assert widths == [frame, frame, viewer, alternative, alternative]
