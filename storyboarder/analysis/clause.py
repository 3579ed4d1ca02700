"""One verb of a sentence, with everything that belongs to it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.words import BE, Word

_BE = Word("is", ("is", "be"))
_WHEELS = (["wheel"], ["steering", "wheel"])
_TAKING_A_SEAT = frozenset("be sit get climb slide slip jump hop settle".split())


class Complement(NamedTuple):
    """A preposition and its noun."""

    preposition: str
    noun: NounPhrase
    host: NounPhrase | None  # The noun just before it, which it may describe: "a man in a coat".


@dataclass(eq=False)
class Clause:
    """A verb and what goes with it. A fragment such as "A gun on the table" has no verb, and is read with "is"."""

    subjects: list[NounPhrase] = field(default_factory=list)
    verb: Word | None = None
    particles: list[str] = field(default_factory=list)  # Adverbs too.
    objects: list[NounPhrase] = field(default_factory=list)
    complements: list[Complement] = field(default_factory=list)
    remarks: list[NounPhrase] = field(default_factory=list)  # Set off by commas, as in "Tom waits, pale".
    auxiliaries: list[str] = field(default_factory=list)
    is_denied: bool = False
    is_unreal: bool = False  # It is thought, reported, wished for or long past.
    is_perfect: bool = False  # As in "has come" and "had sat".
    is_reason: bool = False  # It follows "to", "as" or the like, so it is not the sentence's main event.

    @property
    def verb_forms(self) -> tuple[str, ...]:
        return (self.verb or _BE).forms

    @property
    def is_copula(self) -> bool:
        return self.verb is None

    @property
    def is_participle(self) -> bool:
        """It only adds to another clause, as "leaning on a stick" does."""
        return self.verb is not None and self.verb.lower.endswith("ing") and not self.auxiliaries

    @property
    def is_passive(self) -> bool:
        if self.verb is None or self.verb.lower.endswith(("ing", "s")):
            return False
        is_participle = self.verb.tag == "VBN" or self.verb.lower in ("followed", "pursued", "chased")
        return not BE.isdisjoint(self.auxiliaries) or (is_participle and bool(self.after("by")))

    def nouns(self) -> Iterator[NounPhrase]:
        yield from (*self.subjects, *self.objects, *(complement.noun for complement in self.complements))

    def at_the_wheel(self) -> list[NounPhrase]:
        """As in "Tom is at the wheel" and "They set off, Tom at the wheel"."""
        is_seated = not _TAKING_A_SEAT.isdisjoint(self.verb_forms)  # Whoever kneels at the wheel is changing it.
        drivers: list[NounPhrase] = []
        for preposition, noun, host in self.complements:
            if preposition in ("at", "behind") and [word.lower for word in noun.words] in _WHEELS:
                drivers += [host] if host and host.is_person else self.subjects[:1] if is_seated else []
        return drivers

    def after(self, *prepositions: str) -> list[NounPhrase]:
        return [complement.noun for complement in self.complements if complement.preposition in prepositions]
