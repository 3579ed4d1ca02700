"""Says whom a noun phrase means, and casts whoever is new."""

import re
from collections.abc import Collection, Sequence

from storyboarder.analysis.groups import several
from storyboarder.analysis.lexicon import first_names, people_words, roles
from storyboarder.analysis.looks import described_traits
from storyboarder.analysis.names import first_name_of, own_words, role_in, tidy
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.pronouns import by_pronoun
from storyboarder.analysis.recognition import about_to_speak, could_be, known_as
from storyboarder.analysis.roster import Roster


def people_meant(
    roster: Roster, noun: NounPhrase, present: Sequence[str], others: Collection[str], role: str
) -> list[str]:
    """`others` are those whom it cannot mean."""
    if noun.pronoun:
        return by_pronoun(roster, noun.pronoun, present, others)[: noun.number]
    if name := noun.name or next((other.name for other in noun.descriptions if other.name), ""):
        names = [roster.named(tidy(name), present)]
        if roster.is_unseen(names[0]) and (build := first_names().get(first_name_of(name))):
            roster.records[names[0]].guess = build  # The speaker MARSH is introduced as LENA MARSH.
    elif relatives := _relatives(roster, noun, role, present, others):
        names = relatives
    elif role in people_words().groups or noun.head.is_plural:
        names = several(roster, noun, role, present, others)
    else:
        names = [_one(roster, noun, role, present, others)]
    for name in names if len(names) == 1 else filter(roster.is_unseen, names):  # "The boys" may have a man among them.
        for description in (noun, *noun.descriptions):
            roster.describe_as(name, description)
        titles = [word.lower for word in noun.words[:-1] if word.is_name and word.lower in people_words().titles]
        for word in (*titles, *re.findall(r"\w+", noun.head.aside.lower())):
            roster.records[name].take_role(word)
        roster.records[name].roles.update(titles)
    _relate(roster, noun, role, [name for name in present if name not in names])
    return names


def _relate(roster: Roster, noun: NounPhrase, role: str, others: Sequence[str]) -> None:
    """After "her son", she may be called the mother."""
    owner = roster.find(noun.owner.head.text, others) if noun.owner else None
    is_shared = noun.owner is not None and noun.owner.pronoun == "their"
    owners = [name for name in others if name in roster.group][:2] if is_shared else [owner] if owner else []
    for relation, relatives in people_words().owners.items():
        for name in owners if role in relatives else ():
            roster.records[name].roles.add(relation)


def _relatives(
    roster: Roster, noun: NounPhrase, role: str, present: Sequence[str], others: Collection[str]
) -> list[str]:
    """Whom on the set "her son" or "the brothers" would be."""
    if role not in people_words().relatives or noun.is_indefinite:
        return []
    owner = noun.owner.name if noun.owner else ""
    here = [name for name in roster.latest(present) if name not in others and not own_words(name) & own_words(owner)]
    known = [name for name in here if roster.records[name].answers_to(role)]
    same = next((words for words in people_words().same if role in words), {role})
    if not known and any(cue.lower() in same for cue in roster.outlook.speakers):  # They have a cue of their own.
        return []
    is_family_here = any(roster.records[name].roles & people_words().relatives for name in present)
    known += _partners(roster, noun, role, here) if role in people_words().partners else []
    if known or not (roster.is_script or (is_family_here and others)) or noun.head.text.isupper():
        return known if noun.head.is_plural and len(known) > 1 else [] if noun.head.is_plural else known[:1]
    build = roles()[role].traits.get("build")
    unspecified = [name for name in here if roster.records[name].role in ("", *people_words().generic)]
    fitting = [name for name in unspecified if roster.records[name].fits({"build": build or ""}, roster.is_script)]
    if noun.owner and noun.owner.pronoun and not others:  # In "Her son waves", the last person named is the mother.
        fitting = [name for name in fitting if name != roster.latest(present)[0]]
    return fitting[:2] if noun.head.is_plural else fitting[:1]


def _partners(roster: Roster, noun: NounPhrase, role: str, here: Sequence[str]) -> list[str]:
    """After "a man and a woman" or "Tom and Ann", "her husband" is the other of the two."""
    couple = {roster.records[name].build: name for name in roster.group if name in here}
    is_owned = noun.owner is not None and noun.owner.pronoun in ("his", "her") and noun.head.text.islower()
    wanted = (name for build, name in couple.items() if build == roles()[role].traits["build"])
    is_a_couple = len(roster.group) == len({roster.records[name].build for name in roster.group}) == 2
    return [name for name in wanted if is_owned and is_a_couple and roster.records[name].role in ("", "man", "woman")]


def _one(roster: Roster, noun: NounPhrase, role: str, present: Sequence[str], others: Collection[str]) -> str:
    said = {word.lower for word in noun.words}
    is_another = noun.article == "another" or not said.isdisjoint(("other", "second", "third"))
    traits = (roles()[role].traits if role in roles() else {}) | described_traits(noun)
    speakers = sorted((name for name in roster.speakers if role_in(name) == role), key=lambda name: (-len(name), name))
    for name in speakers:
        is_named = set(name.lower().split()) - {"the", "a", "an"} <= said | {role}
        is_meant = len(name.split()) > 1 or noun.article != "the" or noun.head.text.isupper()
        if is_meant and (is_named or name.lower().endswith(f"'s {role}")) and not is_another and name not in others:
            return roster.speaker(name)
    here = [name for name in roster.latest(present) if name not in others]
    known = [] if noun.is_indefinite else known_as(roster, noun, role, traits, present, others)
    if known[is_another:]:
        return known[is_another]
    if not noun.owner and (speaker := about_to_speak(roster, noun, role, traits, [*present, *others])):
        return speaker
    is_theirs = roster.is_script and noun.owner is not None and noun.head.text.islower() and bool(others)
    if is_theirs and len(here) == 1 and could_be(roster.records[here[0]], traits):  # A newcomer would be in capitals.
        return here[0]
    is_capitalised = noun.head.text.isupper() or (noun.head.text.istitle() and bool(noun.article))
    is_introduced = not noun.owner and (noun.is_indefinite or is_capitalised or role not in people_words().relatives)
    unavailable = [*others, *(present if noun.is_indefinite or is_another else ())]
    if noun.is_indefinite and role in people_words().generic:  # "A man" is not the man of an earlier scene.
        unavailable += [name for name in roster.records if not roster.is_unseen(name)]
    return roster.with_role(role, traits, unavailable, may_be_named=not (roster.is_script and is_introduced))
