"""Corrects the clauses of a sentence once all of them have been found."""

from collections.abc import Sequence
from itertools import pairwise

from storyboarder.analysis.clause import Clause
from storyboarder.analysis.meanings import meaning_of

_LONG_PAST = frozenset("once always ever ago before earlier yesterday often twice year month week since".split())


def revise(clauses: Sequence[Clause]) -> None:
    for clause in clauses:
        clause.is_unreal |= clause.is_perfect and not _has_lasting_result(clause)
    for before, clause in pairwise(clauses):
        _turn_round(clause, before)
    for clause, following in zip(clauses[-2::-1], clauses[:0:-1], strict=True):
        if clause.verb and clause.verb.lower.endswith(("ing", "ed")):  # As in "Smiling, she waves".
            clause.subjects = clause.subjects or following.subjects


def _turn_round(clause: Clause, before: Clause) -> None:
    """Reads "Ann comes in, gun drawn" as Ann drawing the gun."""
    is_participle = clause.verb is not None and clause.verb.lower.endswith(("ed", "wn", "ung"))
    is_bare = any(not (noun.is_person or noun.article) for noun in clause.subjects)
    if is_participle and is_bare and not (clause.auxiliaries or clause.objects or clause.is_reason):
        people = [noun for noun in (*before.objects, *before.subjects) if noun.is_person]
        if people and (not clause.subjects[0].owner or clause.subjects[0].is_body_part):
            clause.subjects[0].article = "the"
            clause.subjects, clause.objects = people[:1], clause.subjects[:1]


def _has_lasting_result(clause: Clause) -> bool:
    """Someone who "has sat down" is sitting, and someone who "had gone" is gone. The rest is over and done with."""
    meaning = meaning_of(clause)
    said = {*clause.particles, *(form for noun in clause.nouns() for form in noun.head.noun_forms)}
    is_a_move = meaning.pose in ("stand", "sit", "lie", "kneel", "crouch", "sleep", "sprawl", "fall")
    is_a_move |= bool(meaning.acts & {"enter", "exit"}) or (meaning.pose == "walk" and not clause.complements)
    is_ongoing = clause.verb is not None and clause.verb.lower.endswith("ing")
    is_a_thing_here = "had" not in clause.auxiliaries and not any(noun.is_person for noun in clause.subjects)
    is_brought = not {"bring", "pick", "draw", "grab"}.isdisjoint(clause.verb_forms) and not clause.is_reason
    return (
        (is_a_move or is_ongoing or is_a_thing_here or is_brought)
        and not clause.is_copula
        and said.isdisjoint(_LONG_PAST)
    )
