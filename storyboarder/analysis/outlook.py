"""Looks a few beats ahead, for what they tell of the people in this one."""

import re
from collections.abc import Sequence

from storyboarder.analysis.lexicon import people_words, vocabulary
from storyboarder.analysis.names import own_words, tidy
from storyboarder.analysis.person_record import Build
from storyboarder.analysis.roster import BUILDS, Outlook
from storyboarder.analysis.speech import seen_speakers
from storyboarder.analysis.words import without_quotations
from storyboarder.board.request import FrameRequest

LOOK_AHEAD = 10  # How many requests past the one in hand the reader may look.
_PRONOUN_REACH = 3  # In requests.
_THEIRS = re.compile(r"\b(?:my|our|the(?= (?:\w+ )?family)) (?=(\w+)(?: (\w+))?)|\b(mom|mum|dad)\b")
_OWNED = re.compile(r"\b(his|her) (?=(\w+)(?: (\w+))?)")
_TUCKED_IN = re.compile(r"\btuck(?:s|ed)? (him|her) (?:in|into bed)\b")
_A_CHILD = re.compile(r"\b(?:(?:grand)?(?:son|daughter|child)|children|kid|boy|girl|baby|toddler|student|pupil)s?\b")
_FLASHBACK = re.compile(r"(?<!END )(?<!END OF )\b(?:FLASHBACK|FLASH.?FORWARD|DREAM|MEMORY|VISION)\b", re.IGNORECASE)
_TIME = re.compile(r"\b(?:day|night|morning|afternoon|evening|dawn|dusk|years?|\d{4})\b", re.IGNORECASE)
_YEARS_APART = re.compile(r"\b(\w+)(?:-\w+)? (years?|decades?) (later|pass(?:ed)?|go by|went by|earlier)\b", re.I)


def outlook_at(requests: Sequence[FrameRequest], position: int) -> Outlook:
    request, ahead = requests[position], requests[position : position + 1 + LOOK_AHEAD]
    told, speakers, unintroduced = set[str](), [], []
    for beat in (other.beat for other in ahead if other.beat.scene == request.beat.scene):
        told.update(re.findall(r"\w+", beat.action.lower()))
        for name in (tidy(cue) for speech in beat.dialogue for cue in seen_speakers(speech)):
            unintroduced += [name] if name not in speakers and told.isdisjoint(own_words(name)) else []
            speakers += [name] if name not in speakers else []
    actions = [without_quotations(other.beat.action).lower() for other in ahead]
    pronouns = re.findall(r"\b(?:he|him|his|she|her)\b", " ".join(actions[:_PRONOUN_REACH]))
    before = [without_quotations(other.beat.action).lower() for other in requests[max(position - 3, 0) : position]]
    told_here, heading = " ".join([*before, *actions]), request.scene.heading
    kin = (word for words in _THEIRS.findall(told_here) for word in words if word in people_words().companions)
    return Outlook(
        is_flashback=bool(_FLASHBACK.search(heading)),
        is_present_day=bool(re.search(r"\bPRESENT\b", heading)),
        is_untimed=bool(heading) and not _TIME.search(heading),
        pronouns=frozenset(pronouns),
        speakers=tuple(speakers),
        unintroduced=tuple(unintroduced),
        kin=tuple(kin),
        is_first_person=bool(re.search(r"\b(?:i|me|my|we|us|our)\b", told_here)),
        childlike=frozenset() if request.scene.slugline else _childlike(" ".join(actions)),
    )


def _childlike(text: str) -> frozenset[Build]:
    """Where a story speaks of a child, the teddy is that child's, and says nothing of anyone else."""
    if _A_CHILD.search(text):
        return frozenset()
    owners = [owner for owner, *words in _OWNED.findall(text) if not people_words().childish.isdisjoint(words)]
    return frozenset(BUILDS[pronoun] for pronoun in (*owners, *_TUCKED_IN.findall(text)))


def years_passed(requests: Sequence[FrameRequest], position: int) -> int:
    """Just before this beat. A script says so in a heading, or in a line at either side of one."""
    request = requests[position]
    texts = [request.beat.action]
    if position and request.beat.id and requests[position - 1].beat.id == request.beat.id:
        return 0
    if request.scene.slugline:
        if position and requests[position - 1].beat.scene == request.beat.scene:
            return 0
        beside = (other.beat.action for other in requests[max(position - 1, 0) : position + 2])
        texts += [request.scene.heading, *(action for action in beside if ":" in action or action.isupper())]
    if not (found := _YEARS_APART.search(" ".join(texts))):
        return 0
    count, unit, way = (word.lower() for word in found.groups())
    years = int(count) if count.isdecimal() and len(count) < 3 else vocabulary().numbers.get(count, int(count == "a"))
    return years * (10 if unit.startswith("decade") else 1) * (-1 if way == "earlier" else 1)
