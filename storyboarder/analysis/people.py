"""Says whom a noun phrase means, and casts whoever is new."""

import re
from collections.abc import Collection, Sequence

from storyboarder.analysis.lexicon import Traits, people_words, roles
from storyboarder.analysis.looks import YOUNG, described_traits
from storyboarder.analysis.names import own_words, role_in, tidy
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.pronouns import by_pronoun
from storyboarder.analysis.roster import NARRATOR, Roster

LARGEST_GROUP = 8  # More people than this are a crowd.


def people_meant(
    roster: Roster,
    noun: NounPhrase,
    present: Sequence[str],
    others: Collection[str],
    expected: Sequence[str],
    role: str,
) -> list[str]:
    """`others` are those whom it cannot mean. `expected` are the speakers who are about to be heard here."""
    if noun.pronoun:
        return by_pronoun(roster, noun.pronoun, present, others)[: noun.number]
    if name := noun.name or next((other.name for other in noun.descriptions if other.name), ""):
        names = [roster.named(tidy(name), present)]
    elif relatives := _relatives(roster, noun, role, present, others):
        names = relatives
    elif role in people_words().groups or noun.head.is_plural:
        names = _several(roster, noun, role, present, others, expected)
    else:
        names = [_one(roster, noun, role, present, others)]
    for name in names:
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
    for relation, relatives in people_words().owners.items():
        if owner and role in relatives:
            roster.records[owner].roles.add(relation)


def _relatives(
    roster: Roster, noun: NounPhrase, role: str, present: Sequence[str], others: Collection[str]
) -> list[str]:
    """Whom on the set "her son" or "the brothers" would be."""
    if role not in people_words().relatives or noun.is_indefinite:
        return []
    owner = noun.owner.name if noun.owner else ""
    here = [name for name in roster.latest(present) if name not in others and not own_words(name) & own_words(owner)]
    known = [name for name in here if roster.records[name].answers_to(role)]
    is_family_here = any(roster.records[name].roles & people_words().relatives for name in present)
    if known or not (roster.is_script or (is_family_here and others)) or noun.head.text.isupper():
        return known if noun.head.is_plural and len(known) > 1 else [] if noun.head.is_plural else known[:1]
    build = roles()[role].traits.get("build")
    unspecified = [name for name in here if roster.records[name].role in ("", *people_words().generic)]
    fitting = [name for name in unspecified if roster.records[name].fits({"build": build or ""}, roster.is_script)]
    if noun.owner and noun.owner.pronoun and not others:  # In "Her son waves", the last person named is the mother.
        fitting = [name for name in fitting if name != roster.latest(present)[0]]
    return fitting[:2] if noun.head.is_plural else fitting[:1]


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
    if not noun.is_indefinite:
        known = [
            name for name in here if roster.records[name].answers_to(role) and roster.records[name].fits(traits, False)
        ]
        if role in people_words().generic and not noun.head.text.isupper():
            known += [name for name in here if name not in known and roster.records[name].fits(traits, True)]
            # A story calls someone "the girl" without having said that she is young.
            lately = here if roster.is_script else [name for name in roster.recent[:3] if name not in others]
            named = [name for name in lately if name not in known and not _is_nobody_special(roster, name)]
            known += [name for name in named if _could_be(roster, name, traits)]
        if known[is_another:]:
            return known[is_another]
    is_theirs = roster.is_script and noun.owner is not None and noun.head.text.islower() and bool(others)
    if is_theirs and len(here) == 1 and _could_be(roster, here[0], traits):  # A newcomer would be in capitals.
        return here[0]
    is_introduced = not noun.owner and (
        noun.is_indefinite or noun.head.text.isupper() or role not in people_words().relatives
    )
    unavailable = [*others, *(present if noun.is_indefinite or is_another else ())]
    return roster.with_role(role, traits, unavailable, may_be_named=not (roster.is_script and is_introduced))


def _is_nobody_special(roster: Roster, name: str) -> bool:
    return roster.records[name].role in (*people_words().generic, NARRATOR)


def _could_be(roster: Roster, name: str, traits: Traits) -> bool:
    record = roster.records[name]
    is_grown = bool(record.role) and traits.get("age") not in YOUNG  # The hermit may be old, but is no child.
    fits = record.fits(
        {"build": traits.get("build", "")} if is_grown and "age" not in record.all_traits else traits, False
    )
    return fits and traits.get("build", record.build) == record.build


def _several(
    roster: Roster,
    noun: NounPhrase,
    role: str,
    present: Sequence[str],
    others: Collection[str],
    expected: Sequence[str],
) -> list[str]:
    members = people_words().groups.get(role, [role] * 2)
    if noun.number and noun.number <= LARGEST_GROUP:
        members = [members[n % len(members)] for n in range(noun.number)]
    is_generic = role in people_words().generic or role in (
        "friend",
        "couple",
        "group",
        "family",
        "kids",
        "children",
    )
    traits = {} if role not in roles() else roles()[role].traits
    here = [name for name in present if name not in others and roster.records[name].fits(traits, True)]
    if role in ("kids", "children"):
        young = (name for name in present if name not in others and roster.records[name].fits({"age": "child"}, False))
        here = [name for name in young if "age" in roster.records[name].all_traits or not roster.records[name].role]
    if is_generic and len(here) > 1 and not noun.owner and (not noun.is_indefinite or noun.words[0].lower == "both"):
        return here[: noun.number]
    if is_generic and not noun.owner and (noun.article == "the" or noun.words[0].lower == "both"):
        lately = [name for name in (*present, *roster.recent[: len(members)]) if name not in others]
        known = [name for name in dict.fromkeys(lately) if _could_be(roster, name, traits)]
        if len(known) >= len(members):
            return known[: len(members)]
    names: list[str] = []
    if is_generic and not noun.owner:  # "Three people sit at a table" are those who are about to speak there.
        for speaker in map(roster.speaker, expected):
            is_free = speaker not in (*present, *others, *names) and len(names) < len(members)
            names += (
                [speaker] if is_free and roster.records[speaker].fits({"build": traits.get("build", "")}, True) else []
            )
    for member in members[len(names) :]:
        names.append(roster.with_role(member, {}, [*others, *names], may_be_named=not roster.is_script))
    return names
