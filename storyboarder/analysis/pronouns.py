"""Says whom a pronoun means."""

from collections.abc import Collection, Sequence

from storyboarder.analysis.groups import narrator, narrators_party
from storyboarder.analysis.lexicon import first_names
from storyboarder.analysis.names import first_name_of
from storyboarder.analysis.person_record import Build
from storyboarder.analysis.roster import BUILDS, NARRATOR, Roster


def by_pronoun(roster: Roster, word: str, present: Sequence[str], others: Collection[str]) -> list[str]:
    if word in BUILDS:
        return _of_build(roster, BUILDS[word], present, others, is_subject=word in ("he", "she") or not roster.records)
    if word in ("i", "me", "my", "myself", "we", "us", "our", "ourselves"):
        if roster.is_script:  # In a script, "we" are the audience.
            return []
        return [narrator(roster)] if word[0] in "im" else narrators_party(roster, present)
    if word in ("someone", "somebody"):
        return [roster.with_role("stranger")]
    if word in ("everyone", "everybody"):
        return list(present)
    if word not in ("they", "them", "their", "themselves"):
        return []
    may_be_absent = not (roster.is_script and present)
    group = [name for name in roster.group if name in present or may_be_absent]
    if roster.are_they_things:
        return []
    if narrators := [name for name, record in roster.records.items() if record.role == NARRATOR]:
        rest = [name for name in roster.recent if name in roster.in_scene | roster.in_last_scene]
        rest = [name for name in rest if name not in (*narrators, *roster.party)]
        meant = [name for name in (rest if narrators[0] in group else group) if name not in others]
        return meant if len(meant) > 1 else []  # A narrator who was one of them would have said "we".
    for names in (group, present, roster.recent[:2] if may_be_absent else []):
        if len(names := [name for name in names if name not in others]) > 1:
            return names
    if word == "they" and not (roster.records or roster.outlook.is_first_person):
        return [roster.with_role("woman"), roster.with_role("man")]
    return list(present or roster.recent[:1]) if word == "they" and not roster.is_script else []


def _of_build(
    roster: Roster, build: Build, present: Sequence[str], others: Collection[str], is_subject: bool
) -> list[str]:
    """Whoever was last mentioned and fits. Only "he" or "she" may overrule a common name, or cast someone new."""

    _guess_by_elimination(roster, present)

    def doubt(name: str) -> int:
        record = roster.records[name]
        mismatch = 0 if record.build == build else 4 if first_name_of(name) in first_names() else 1
        if record.role and "build" not in record.all_traits:
            mismatch = 1
        return mismatch + (2 if roster.is_script and name not in present else 0)

    def is_possible(name: str) -> bool:
        record = roster.records[name]
        is_a_long_shot = roster.is_script and present and name not in (*present, *roster.in_scene)
        if is_a_long_shot and record.role and "build" not in record.all_traits:
            return False
        return name not in others and record.role != NARRATOR and record.all_traits.get("build", build) == build

    name = min(filter(is_possible, [*roster.recent, *present]), key=doubt, default=None)
    # An earlier pronoun is likelier to have been misread than "he" is to be someone whom nobody has mentioned.
    misread = (other for other in roster.latest(present) if _may_be(roster, other, build))
    name = name or next((other for other in misread if is_subject and not roster.records[other].role), None)
    if name is None:
        return [roster.with_role(build)] if is_subject else []
    if doubt(name) > 1 and not is_subject and (present or doubt(name) > 3):
        return []
    if doubt(name) < 4 or not (roster.is_script and len(roster.records) > len(present)):
        roster.records[name].traits["build"] = build
    return [name]


def _may_be(roster: Roster, name: str, build: Build) -> bool:
    return roster.records[name].guess == build or not _is_told_apart(roster, name)


def _is_told_apart(roster: Roster, name: str) -> bool:
    """Whether their name or their role says if they are a woman or a man."""
    return "build" in roster.records[name].implied or first_name_of(name) in first_names()


def _guess_by_elimination(roster: Roster, present: Sequence[str]) -> None:
    """If the story is about to say "she", and only one person here could be meant, they are a woman."""
    records = {name: roster.records[name] for name in present if roster.records[name].role != NARRATOR}
    unknown = [r for name, r in records.items() if not _is_told_apart(roster, name) and "build" not in r.traits]
    known = {record.build for record in records.values() if record not in unknown}
    unclaimed = {BUILDS[word] for word in roster.outlook.pronouns & BUILDS.keys()} - known
    if len(unknown) == len(unclaimed) == 1:
        unknown[0].guess = unclaimed.pop()
