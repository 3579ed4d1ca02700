"""Finds that someone who is named for the first time has been on the set all along, with no name."""

from collections.abc import Iterable, Sequence

from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.roster import Roster
from storyboarder.analysis.scene import SceneState


def name_strangers(scene: SceneState, roster: Roster, strangers: Iterable[str], names: Sequence[str]) -> None:
    """Each name goes to the first of the strangers who could have it."""
    unnamed = [stranger for stranger in strangers if stranger not in names]
    for name in names:
        if stranger := next((other for other in unnamed if roster.may_be_one_person(other, name)), None):
            unnamed.remove(stranger)
            roster.identify(stranger, name)
            scene.recast(stranger, name)


def name_one_of_a_group(scene: SceneState, roster: Roster, subjects: Sequence[str]) -> None:
    """In "Two friends go fishing. Sam catches a pike", Sam is one of the two."""
    members = [name for name in scene.parts if name not in scene.newcomers and roster.is_one_of_a_group(name)]
    members = [name for name in members if name not in roster.party or roster.records[name].role == "friend"]
    unplaced = [name for name in subjects if roster.is_unseen(name) and not roster.records[name].was]
    name_strangers(scene, roster, members, unplaced)


def name_by_role(scene: SceneState, roster: Roster, noun: NounPhrase, name: str) -> None:
    """After "a nurse", "Nurse Ito" and "Ito, the nurse" are she."""
    said = {other.role for other in noun.descriptions if other.article == "the"} | {noun.words[0].lower}
    holders = [other for other in scene.parts if roster.is_nameless(other) and roster.records[other].role in said]
    if noun.head.lower == "one":  # As in "The tallest one, Bruno".
        holders = [other for other in scene.parts if roster.records[other].is_one_of_several][-1:]
    if len(holders) == 1 and holders[0] not in scene.newcomers and roster.is_unseen(name):
        name_strangers(scene, roster, holders, [name])


def name_a_speaker(scene: SceneState, roster: Roster, name: str) -> None:
    """A speaker whom no action has brought on is the stranger who is here, if there is one."""
    if name in roster.outlook.unintroduced and roster.is_unseen(name) and not roster.records[name].role:
        name_strangers(scene, roster, filter(roster.is_stranger, roster.latest(scene.parts)), [name])
