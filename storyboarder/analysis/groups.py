"""Says whom a noun for several people means, and who "we" are."""

from collections.abc import Collection, Sequence

from storyboarder.analysis.lexicon import people_words, roles
from storyboarder.analysis.looks import MINORS
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.recognition import has_earned, speaker_fits
from storyboarder.analysis.roster import NARRATOR, Roster
from storyboarder.analysis.word_lists import Traits

LARGEST_GROUP = 8  # More people than this are a crowd.
_ANY_GROUP = ("friend", "couple", "group", "family", "kids", "children")


def narrator(roster: Roster) -> str:
    name = roster.with_role(NARRATOR, may_be_named=True)
    if roster.is_unseen(name) and roster.records[name].role:
        partner = next((kin for kin in roster.outlook.kin if kin in people_words().partners), "husband")
        is_a_man = roles()[partner].traits["build"] == "woman"
        roster.records[name].guess = "man" if is_a_man else "woman"
    return name


def narrators_party(roster: Roster, present: Sequence[str]) -> list[str]:
    """Once it is known who "we" are, they stay the same until the story says "Ann and I"."""
    me = narrator(roster)
    if not roster.party:
        company = [name for name in roster.group if me in roster.group and name != me]
        here = [name for name in roster.latest(present) if name != me]
        known = [name for name in here if not roster.records[name].role or roster.is_a_relative(name)]
        roster.party = company[:4] or known[:3] or _companions_ahead(roster, present) or here[:1]
        roster.party = roster.party or [roster.with_role("friend")]
    return [me, *(name for name in roster.party if name != me)]


def _companions_ahead(roster: Roster, present: Sequence[str]) -> list[str]:
    """A story that goes on to speak of "my husband" has meant him by "we"."""
    kin = roster.outlook.kin
    if "family" in kin:
        return _family(roster, present, (), is_narrators=True)[1:]
    return [roster.with_role(role, may_be_named=True) for role in kin[:1]]


def several(roster: Roster, noun: NounPhrase, role: str, present: Sequence[str], others: Collection[str]) -> list[str]:
    owner = noun.owner.pronoun if noun.owner else ""
    is_told_by_one = roster.outlook.is_first_person and not roster.is_script
    if role == "family" and (is_told_by_one or not noun.owner) and not noun.number:
        is_narrators = is_told_by_one and noun.article != "a" and (owner in ("my", "our") or not noun.owner)
        family = _family(roster, present, others, is_narrators)
        roster.party = family[1:] if is_narrators else roster.party
        return [name for name in family if name not in others]
    members = people_words().groups.get(role, [role] * 2)
    if noun.number and noun.number <= LARGEST_GROUP:
        members = [members[n % len(members)] for n in range(noun.number)]
    traits: Traits = {"age": "child"} if role in ("kids", "children") else {}
    traits |= roles()[role].traits if role in roles() else {}
    if role == "parents" and not noun.is_indefinite and (parents := _parents(roster, noun, present, others)):
        return parents
    is_generic = role in people_words().generic or role in _ANY_GROUP
    is_known = not (noun.owner or noun.is_indefinite) or noun.words[0].lower == "both"
    if is_known and (known := _known(roster, noun, role, traits, present, others, len(members))):
        return known
    names: list[str] = []
    is_counted = bool(noun.number) or not (noun.is_indefinite and noun.head.is_plural)
    if is_generic and is_counted and not noun.owner:  # "Three people sit down" are those who are about to speak there.
        free = (cue for cue in roster.outlook.speakers if speaker_fits(roster, cue, traits))
        names = [name for name in map(roster.person_called, free) if name not in (*present, *others)]
        names = [name for name in roster.latest(present) if is_known and _is_like(roster, name, traits)] + names
        names = list(dict.fromkeys(names))[: len(members) if noun.number or role == "couple" else LARGEST_GROUP]
    is_new = noun.is_indefinite and (roster.is_script or is_generic) and role != "friend"
    for member in members[len(names) :]:
        unavailable = [*others, *names, *(roster.records if is_new and is_generic and roster.is_script else ())]
        names.append(roster.with_role(member, {}, unavailable, may_be_named=not (roster.is_script or is_new)))
        roster.records[names[-1]].is_one_of_several = True
    is_married = any(roster.records[name].role in people_words().partners for name in roster.party)
    if role in ("kids", "children") and is_married and not noun.is_indefinite:
        roster.party = list(dict.fromkeys([*roster.party, *names]))
    elif owner == "our" and role in ("team", "group", "crew") and is_told_by_one:
        roster.party, names = names[:-1], [narrator(roster), *names[:-1]]
    return names


def _known(
    roster: Roster,
    noun: NounPhrase,
    role: str,
    traits: Traits,
    present: Sequence[str],
    others: Collection[str],
    count: int,
) -> list[str]:
    """Those whom the story has had already. It is empty if they are too few."""
    here = [name for name in roster.latest(present) if name not in others]
    if role in people_words().stranger_epithets:  # As in "the robbers", for two masked men.
        strangers = [name for name in here if has_earned(roster.records[name], role, traits)]
        return strangers[: noun.number] if len(strangers) > 1 else []
    if role not in people_words().generic and role not in _ANY_GROUP:
        return []
    lately = [*here, *(name for name in roster.recent[:count] if name not in (*others, *here))]
    for names, is_strict in ((here, True), (lately, False)):
        fitting = [name for name in names if _is_like(roster, name, traits, is_strict)]
        if len(fitting) >= max(2, noun.number or 0):
            chosen = fitting[: noun.number or (None if is_strict and role != "couple" else count)]
            return [name for name in dict.fromkeys((*present, *chosen)) if name in chosen]
    return []


def _parents(roster: Roster, noun: NounPhrase, present: Sequence[str], others: Collection[str]) -> list[str]:
    """A couple whom the story knows by name, if "his parents" or "the parents" may be they."""
    lately = dict.fromkeys(name for name in (*present, *roster.group) if name not in others)
    grown = [name for name in lately if roster.records[name].all_traits.get("age") not in MINORS]
    named = [name for name in grown if not roster.records[name].role]
    couple = [name for name in named if not noun.owner or "parent" in roster.records[name].roles]
    return couple if len({roster.records[name].build for name in couple}) == len(couple) == 2 else []


def _is_like(roster: Roster, name: str, traits: Traits, is_strict: bool = True) -> bool:
    """Someone whose age has not been given may be a child unless they have a job."""
    record = roster.records[name]
    if traits.get("age") in MINORS and "age" not in record.all_traits:
        is_fitting = traits.get("build", record.build) == record.build
        return (
            is_fitting
            and record.role != NARRATOR
            and record.roles <= {*people_words().generic, "brother", "sister", "cousin", "twin"} - {"man", "woman"}
        )
    return record.fits(traits, is_strict) and traits.get("build", record.build) == record.build


def _family(roster: Roster, present: Sequence[str], others: Collection[str], is_narrators: bool) -> list[str]:
    """The narrator, if it is theirs, comes first. They are a parent in it, unless they speak of their own."""
    members = people_words().groups["family"]
    here = [name for name in present if roster.is_a_relative(name) or not roster.records[name].role]
    here += [name for name in present if roster.records[name].all_traits.get("age") in MINORS and name not in here]
    if len(here) > 2 or (len(present) > 2 and any(map(roster.is_a_relative, here))):
        return list(dict.fromkeys([narrator(roster), *present])) if is_narrators else here if here[2:] else [*present]
    names = []
    if is_narrators:
        names, kin = [narrator(roster)], set(roster.outlook.kin)
        spouse = "wife" if roster.records[names[0]].build == "man" else "husband"
        is_a_child = not kin.isdisjoint(("mom", "mum", "mother", "dad", "father")) and spouse not in kin
        members = members[:2] if is_a_child else [spouse, *members[2:]]
    for member in members:
        names.append(roster.with_role(member, {}, [*names, *(others if not is_narrators else ())], may_be_named=True))
        roster.records[names[-1]].is_one_of_several = True
    return names
