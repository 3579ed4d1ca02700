"""Keeps each person's age and costume from scene to scene."""

from collections.abc import Sequence
from dataclasses import replace

from storyboarder.analysis.beats import BeatAnalysis
from storyboarder.analysis.looks import costume_in
from storyboarder.analysis.roster import Roster
from storyboarder.analysis.words import plain_words

_AN_AGE = 5  # Fewer years than this change nobody's looks.


def end_scene(roster: Roster, is_continuous: bool) -> None:
    roster.is_continuous = is_continuous
    roster.scene += 1
    for record in roster.records.values():
        record.ages.end_scene()
        record.costume = record.costume if is_continuous else {}
    if roster.is_script:  # A pronoun does not reach back past the last scene that had anyone in it.
        roster.recent = [name for name in roster.recent if name in roster.in_scene] or roster.recent
    roster.in_last_scene, roster.in_scene = roster.in_scene, set()


def pass_years(roster: Roster, years: int) -> None:
    for name, record in roster.records.items() if abs(years) >= _AN_AGE else ():
        is_followed = not roster.is_an_extra(name) and not name.startswith(("Young ", "Little "))
        if is_followed and record.first_scene is not None and (years > 0 or record.ages.lasting):
            record.ages.lasting = record.ages.lasting or str(record.usual_traits.get("age", ""))
            record.traits.setdefault("age", record.ages.lasting or "adult")
            record.take_age(record.ages.after(years), is_passing=roster.outlook.is_flashback)
            record.ages.by_company = {}


def with_looks(roster: Roster, analysis: BeatAnalysis) -> BeatAnalysis:
    """Gives everyone on the set the age and the costume that they have here."""
    present = [part.who for part in analysis.parts]
    _find_children(roster, present)
    company = [name for name in (*present, *roster.outlook.speakers) if name in roster.records]
    company = [name for name in company if not (roster.records[name].role or roster.records[name].ages.varies)]
    for name in present:
        record, others = roster.records[name], [other for other in company if other != name and roster.is_script]
        record.first_scene = roster.scene if record.first_scene is None else record.first_scene
        record.ages.here = record.ages.here or _likely_age(roster, name, others)
        if record.ages.here and (record.ages.here == record.ages.lasting or not roster.outlook.is_flashback):
            record.ages.by_company |= dict.fromkeys(others, record.ages.here)
    _dress_for_bed(roster, analysis)
    roster.in_scene.update(present)
    parts = tuple(replace(part, looks=tuple(roster.records[part.who].looks.items())) for part in analysis.parts)
    return replace(analysis, parts=parts)


def _dress_for_bed(roster: Roster, analysis: BeatAnalysis) -> None:
    """Only those who are in bed when the scene finds them."""
    location = analysis.place.location
    is_bedtime = analysis.place.time == "night" or any(thing.piece == "alarm clock" for thing in analysis.things)
    for part in analysis.parts:
        is_in_bed = part.on == "bed" and part.pose in ("lie", "sleep", "sit up in bed")
        record = roster.records[part.who]
        if not is_in_bed or record.costume or part.who in roster.in_scene:
            continue
        if location == "hospital":
            record.costume = costume_in(plain_words("hospital gown"))
        elif is_bedtime or part.pose == "sleep":
            record.costume = costume_in(plain_words("pyjamas"))


def _find_children(roster: Roster, present: Sequence[str]) -> None:
    """A children's story seldom gives its hero's age, but it does speak of "her teddy"."""
    for build in roster.outlook.childlike:
        alike = [(name, record) for name, record in roster.records.items() if record.build == build and not record.role]
        for name, record in alike[:1]:
            has_a_title = record.roles - {"offspring", "sibling", "brother", "sister"}
            if name in present and roster.is_unseen(name) and not (has_a_title or "age" in record.all_traits):
                roster.tell_age(name, "child")


def _likely_age(roster: Roster, name: str, company: Sequence[str]) -> str:
    """Someone whose age this scene does not give is as old as they last were in this company."""
    record, outlook = roster.records[name], roster.outlook
    ages = record.ages
    if outlook.is_present_day:
        return ages.oldest
    if (roster.is_continuous or outlook.is_untimed) and name in roster.in_last_scene and ages.last:
        return ages.last
    if outlook.is_flashback and ages.lasting:
        return str(record.traits.get("age", ages.lasting))
    return next((ages.by_company[other] for other in company if other in ages.by_company), ages.lasting)
