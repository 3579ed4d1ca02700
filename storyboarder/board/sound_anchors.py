"""Keeps clips with their beats when the story is rewritten."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from storyboarder.board.model import Board
from storyboarder.board.sound import FURTHEST, MAX_CLIPS
from storyboarder.story.model import Beat, new_id


def beats_with_sound(board: Board) -> set[str]:
    """The ids of the beats that have clips of the user's. The scratch read can be made again."""
    return {clip.beat for clip in board.clips if clip.beat and not clip.line}


def follow_panels(before: Board, after: Board) -> Board:
    """Where a cut beat's panel has come back under another beat, as after cut and paste, its clips come with it."""
    if not before.parked or not (lost := beats_with_sound(after) - {beat.id for beat in after.story.beats}):
        return after
    was = {panel.id: panel.beat for panel in before.all_panels() if panel.beat in lost}
    moved = {was[panel.id]: panel.beat for panel in after.panels if panel.id in was}
    return replace(after, clips=tuple(replace(c, beat=moved[c.beat]) if c.beat in moved else c for c in after.clips))


def gather(board: Board, beats: Sequence[Beat], survivor: str) -> Board:
    """For beats that are about to be merged: their clips go to `survivor`, and play when they did."""
    delays = {beat.id: board.anchors[beat.id] - board.anchors[beats[0].id] for beat in beats}
    clips = (
        replace(clip, beat=survivor, offset=min(clip.offset + delays[clip.beat], FURTHEST))
        if clip.beat in delays
        else clip
        for clip in board.clips
    )
    return replace(board, clips=tuple(clips))


def follow_speech(before: Board, after: Board, whole: Beat) -> Board:
    """When `whole` has been split into action and speech, its dialogue clips go with the speech."""
    halves = [beat for beat in after.story.beats if beat.id == whole.id or beat.id not in before.anchors]
    spoken = next((beat.id for beat in halves if beat.dialogue), whole.id)
    clips = (replace(c, beat=spoken) if (c.beat, c.track) == (whole.id, "dialogue") else c for c in after.clips)
    return replace(after, clips=tuple(clips))


def copy_clips(board: Board, copies: Mapping[str, str]) -> Board:
    """`copies` has the id of each new beat, by its original's."""
    copied = (
        replace(clip, id=new_id(), beat=copies[clip.beat]) for clip in board.clips if clip.beat and clip.beat in copies
    )
    return replace(board, clips=(*board.clips, *copied)[:MAX_CLIPS])
