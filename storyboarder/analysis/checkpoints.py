"""Lets the reader start in the middle of a long story, knowing all that it would if it had read from the top."""

import functools
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from storyboarder.analysis.beat_reader import BeatReader, parse_actions
from storyboarder.analysis.outlook import LOOK_AHEAD
from storyboarder.analysis.roster import GivenNames
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.board.request import FrameRequest

if TYPE_CHECKING:
    from spacy.language import Language

EVERY = 25  # How many requests lie between checkpoints.


class Checkpoints:
    """Readers left at intervals through the story last asked about. An edit discards those below it."""

    def __init__(self, pipeline: "Language | None", matcher: WordMatcher | None, given_names: GivenNames):
        self._pipeline, self._matcher, self._given_names = pipeline, matcher, given_names
        self._story: list[FrameRequest] = []
        self._readers: list[BeatReader] = []

    def reader(self, requests: Sequence[FrameRequest], index: int) -> BeatReader:
        """Returns a reader that is about to read `requests[index]`, or a request shortly before it."""
        checkpoint = index // EVERY
        if not checkpoint:
            return BeatReader(requests, self._pipeline, self._matcher, self._given_names)
        # Read as context alone, so that what is drawn does not depend on what was asked for earlier.
        story = [FrameRequest(request.beat, request.scene, wanted=False) for request in requests]
        # A reader has seen further than it has read.
        readers = self._readers[: (_unchanged(self._story, story) - LOOK_AHEAD) // EVERY + 1]
        readers = readers or [BeatReader(story, self._pipeline, self._matcher, self._given_names)]
        parse_actions(story[readers[-1].position : index], self._pipeline)
        while len(readers) <= checkpoint:
            readers.append(readers[-1].continued(story))
            readers[-1].read(until=(len(readers) - 1) * EVERY)
        self._story, self._readers = story, readers
        return readers[checkpoint].continued(requests)


@functools.lru_cache(maxsize=2)
def checkpoints(pipeline: "Language | None", matcher: WordMatcher | None, given_names: GivenNames) -> Checkpoints:
    return Checkpoints(pipeline, matcher, given_names)


def _unchanged(old: Sequence[FrameRequest], new: Sequence[FrameRequest]) -> int:
    """How many requests at the top read as they did. A speaker's name is known for one even above their first line."""
    was, now = ({speech.speaker for request in story for speech in request.beat.dialogue} for story in (old, new))
    if bool(was) != bool(now):
        return 0
    names = _words(" ".join(was ^ now))
    for index, (before, request) in enumerate(zip(old, new, strict=False)):
        one, other = before.beat, request.beat
        is_same = (one.id, one.scene, one.action, one.dialogue) == (other.id, other.scene, other.action, other.dialogue)
        if not is_same or before.scene != request.scene:
            return index
        if names and names & _words(" ".join([one.action, *(speech.speaker for speech in one.dialogue)])):
            return index
    return min(len(old), len(new))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
