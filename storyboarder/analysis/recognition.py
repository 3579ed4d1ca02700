"""Knows someone again under another noun: "the old man", "the thief", or a speaker's cue."""

from collections.abc import Collection, Sequence

from storyboarder.analysis.lexicon import first_names, people_words
from storyboarder.analysis.looks import YOUNG
from storyboarder.analysis.names import first_name_of, likely_build, role_in
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.person_record import PersonRecord
from storyboarder.analysis.roster import NARRATOR, Roster
from storyboarder.analysis.word_lists import Traits

_SHADOWY = frozenset(("figure", "stranger", "man", "guy"))


def known_as(
    roster: Roster, noun: NounPhrase, role: str, traits: Traits, present: Sequence[str], others: Collection[str]
) -> list[str]:
    """Whom a phrase with "the" may mean, the likeliest first."""
    here = [name for name in roster.latest(present) if name not in others and roster.records[name].role != NARRATOR]
    fitting = {name: roster.records[name] for name in here if roster.records[name].fits(traits, False)}
    known = [name for name, record in fitting.items() if record.answers_to(role)]
    if role in people_words().generic and not noun.head.text.isupper():
        known += [name for name, record in fitting.items() if record.fits(traits, True)]
        known += [name for name, record in fitting.items() if record.role and "build" not in record.usual_traits]
        away = (roster.in_scene | roster.in_last_scene) - {*present, *others}
        for name in (name for name in roster.recent if name in away and role in roster.records[name].roles):
            known += [name] if roster.records[name].fits(traits, False) else []
        # A story calls someone "the girl" without having said that she is young.
        lately = here if roster.is_script else [name for name in roster.recent[:3] if name not in others]
        special = [name for name in lately if roster.records[name].role not in (*people_words().generic, NARRATOR)]
        known += [name for name in special if could_be(roster.records[name], traits)]
    if noun.head.text.islower() and not noun.owner:
        lately = here or [name for name in roster.recent[:1] if name not in others]
        known += [name for name in lately if has_earned(roster.records[name], role, traits)]
    is_an_extra = {name: roster.records[name].is_one_of_several and roster.is_script for name in known}
    return sorted(is_an_extra, key=lambda name: is_an_extra[name] and role not in roster.records[name].roles)


def has_earned(record: PersonRecord, epithet: str, traits: Traits) -> bool:
    """Whether they may be "the hero" or "the thief", although the story has not called them that yet."""
    if record.all_traits.get("age") in YOUNG or traits.get("build", record.build) != record.build:
        return False
    is_a_stranger = bool(record.roles) and record.roles <= people_words().generic
    if epithet in people_words().epithets:
        return is_a_stranger or not record.role or (epithet == "bride" and record.role in ("sister", "daughter"))
    return epithet in people_words().stranger_epithets and is_a_stranger and not _SHADOWY.isdisjoint(record.roles)


def could_be(record: PersonRecord, traits: Traits) -> bool:
    is_grown = bool(record.role) and traits.get("age") not in YOUNG  # The hermit may be old, but is no child.
    fits = record.fits(
        {"build": traits.get("build", "")} if is_grown and "age" not in record.all_traits else traits, False
    )
    return fits and traits.get("build", record.build) == record.build


def about_to_speak(roster: Roster, noun: NounPhrase, role: str, traits: Traits, taken: Collection[str]) -> str | None:
    """In "A man comes in", followed by a speech of HARLAN's that nothing else accounts for, he is Harlan."""
    for cue in roster.outlook.unintroduced:
        is_new = cue not in roster.records or roster.is_unseen(cue)
        is_titled = is_new and cue.lower().startswith(f"{role} ")
        is_anyone = (
            role in people_words().generic | people_words().passing
            and not role_in(cue)
            and (is_new or not noun.is_indefinite)
        )
        is_meant = (is_titled or is_anyone) and speaker_fits(roster, cue, traits)
        if is_meant and (name := roster.person_called(cue)) not in taken:
            return name
    return None


def speaker_fits(roster: Roster, cue: str, traits: Traits) -> bool:
    """Whether a speaker could be so described. It casts nobody."""
    if record := roster.records.get(cue):
        is_a_child = "build" in traits and "age" not in traits and record.all_traits.get("age") in YOUNG
        return could_be(record, traits) and not is_a_child
    record = PersonRecord(likely_build(cue), role_in(cue))
    record.take_role(record.role or cue.lower().split()[0])
    if first_name_of(cue) in first_names() and not record.role:
        record.implied.setdefault("build", record.guess)
    return record.fits(traits, False)
