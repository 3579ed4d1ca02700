"""Scores the staging of labelled scenes.

In a scenes file, `=== name` opens a story, and a line that starts with `=>` lists facts about the beat above it.
The facts are read from `staging`, as the JSON gives it. Words joined by `|` are alternatives. A beat is right when
one of its first two panels meets all its facts.

    ANN sitting, ANN shown                          She is in the frame, in that posture or in any.
    ANN is sitting                                  She is on the set in that posture, seen or not.
    not ANN                                         She is not in the frame.
    ANN holds cup, ANN holds no cup                 As it says.
    ANN touches BO, ANN behind BO                   Behind is by the way that Bo faces.
    prop key, no prop cat                           Such a prop is in the frame, or is not.
    people 2                                        That many characters are on the set.
    size close, size wide, angle low, angle high    The camera is of that family.
    inside, outside, time night                     As it says.
"""

import math
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from directing_boards import draft, open_board, recipe_of, share

from storyboarder.board.model import Board, Entry
from storyboarder.board.moment_edits import cover_moments
from storyboarder.drafting.drafter import Drafter
from storyboarder.export.staging import describe_staging

_SIZES = {"close": {"extreme close-up", "close-up", "medium close-up", "insert"}, "wide": {"establishing", "wide"}}
_ANGLES = {"low": {"low"}, "high": {"high", "overhead"}}
_LABEL = "=> "
_ENDING = 20  # A beat's panels are found by this many of its last characters.

Json = dict[str, Any]


class LabelledBeat(NamedTuple):
    """A beat's last line, and what a reader takes from the beat."""

    words: str
    facts: list[str]


class LabelledScene(NamedTuple):
    """One story of a scenes file. Its text is without the labels."""

    name: str
    text: str
    beats: list[LabelledBeat]

    @property
    def is_screenplay(self) -> bool:
        return bool(re.search(r"^(INT|EXT)\.", self.text, re.MULTILINE))


class Score(NamedTuple):
    """The facts of one beat that its best panel missed."""

    scene: LabelledScene
    beat: LabelledBeat
    missed: list[str]


def report_scenes(path: Path, drafter: Drafter, lists_misses: bool) -> None:
    scores = [score for scene in _read_scenes(path) for score in _score(scene, drafter)]
    print(path.name)
    for kind, chosen in (
        ("Beats wholly right", scores),
        ("  in screenplays", [score for score in scores if score.scene.is_screenplay]),
        ("  in prose", [score for score in scores if not score.scene.is_screenplay]),
    ):
        print(f"  {kind}: {share([not score.missed for score in chosen])}")
    print(f"  Facts right: {share([fact not in score.missed for score in scores for fact in score.beat.facts])}")
    for scene, beat, missed in scores:
        if lists_misses and missed:
            print(f"  {scene.name}: {beat.words}  MISSED {'; '.join(missed)}")


def _read_scenes(path: Path) -> Iterator[LabelledScene]:
    for block in re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        name, *lines = block.splitlines()
        beats = [
            LabelledBeat(lines[index - 1], line.removeprefix(_LABEL).split("; "))
            for index, line in enumerate(lines)
            if line.startswith(_LABEL)
        ]
        yield LabelledScene(name, "\n".join(line for line in lines if not line.startswith(_LABEL)), beats)


def _score(scene: LabelledScene, drafter: Drafter) -> Iterator[Score]:
    with tempfile.TemporaryDirectory() as folder:
        story = Path(folder, scene.name + (".fountain" if scene.is_screenplay else ".txt"))
        story.write_text(scene.text, encoding="utf-8")
        board = draft(cover_moments(draft(open_board(story), drafter)), drafter)
    for beat in scene.beats:
        shots = [_staging(entry, board) for entry in board.entries if beat.words[-_ENDING:] in _words_of(entry)]
        misses = [[fact for fact in beat.facts if not _holds(fact, shot)] for shot in shots[:2]]
        yield Score(scene, beat, min(misses, key=len, default=beat.facts))


def _words_of(entry: Entry) -> str:
    return " ".join([entry.beat.action, *(speech.text for speech in entry.beat.dialogue)])


def _staging(entry: Entry, board: Board) -> Json:
    return describe_staging(recipe_of(entry), {character.id: character.name for character in board.cast}, board.aspect)


def _holds(fact: str, staging: Json) -> bool:
    match fact.split():
        case ["inside" | "outside" as where]:
            return bool(staging["inside"] == (where == "inside"))
        case ["time", times]:
            return staging["time"] in times.split("|")
        case ["size", size]:
            return staging["camera"]["size"] in _SIZES[size]
        case ["angle", angle]:
            return staging["camera"]["angle"] in _ANGLES[angle]
        case ["people", count]:
            return len(staging["people"]) == int(count)
        case ["prop", words]:
            return _shows_prop(words, staging)
        case ["no", "prop", words]:
            return not _shows_prop(words, staging)
        case ["not", name]:
            return not _person(name, staging).get("in_frame")
        case [name, "holds", "no", words]:
            return not re.search(words, _person(name, staging).get("holding") or "")
        case [name, *claim]:
            person = _person(name, staging)
            return bool(person) and _holds_of_person(claim, person, staging)
    raise ValueError("a label has an empty fact")


def _holds_of_person(claim: list[str], person: Json, staging: Json) -> bool:
    match claim:
        case ["holds", words]:
            return bool(re.search(words, person["holding"] or ""))
        case ["is", posture]:
            return bool(person["posture"] == posture)
        case ["shown"]:
            return bool(person["in_frame"])
        case ["touches", other]:
            return any(other in name.upper() for name in person["touching"])
        case ["behind", other]:
            ahead = _person(other, staging)
            return bool(ahead) and _is_behind(person, ahead)
        case [posture]:
            return bool(person["in_frame"] and person["posture"] == posture)
    raise ValueError(f"unknown fact: {' '.join(claim)}")


def _person(name: str, staging: Json) -> Json:
    """It is empty if they are not on the set."""
    return next((person for person in staging["people"] if name in person["name"].upper()), {})


def _shows_prop(words: str, staging: Json) -> bool:
    return any(re.search(words, prop["kind"]) for prop in staging["props"] if prop["in_frame"])


def _is_behind(person: Json, ahead: Json) -> bool:
    x, _, z = (one - other for one, other in zip(person["position"], ahead["position"], strict=True))
    return bool(x * ahead["facing"][0] + z * ahead["facing"][2] < -0.3 * math.hypot(x, z))
