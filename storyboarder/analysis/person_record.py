"""What the reader has learnt of one person."""

from dataclasses import dataclass, field
from typing import Literal

from storyboarder.analysis.lexicon import Traits, people_words, roles
from storyboarder.analysis.looks import YOUNG

Build = Literal["woman", "man"]


@dataclass(eq=False)
class PersonRecord:
    """What is known of one person so far."""

    guess: Build
    role: str = ""  # Only for someone who has no proper name.
    traits: Traits = field(default_factory=dict)  # What the story says outright.
    implied: Traits = field(default_factory=dict)  # What their roles suggest.
    roles: set[str] = field(default_factory=set)  # Every noun that the story has used for them.

    @property
    def all_traits(self) -> Traits:
        return self.implied | self.traits

    @property
    def build(self) -> Build:
        return "woman" if self.all_traits.get("build", self.guess) == "woman" else "man"

    def take_role(self, role: str) -> None:
        if role in roles() and role not in self.roles:
            self.roles.add(role)
            implied = dict(roles()[role].traits)
            if not self.role and role in ("son", "daughter", "niece", "nephew"):  # They may well be grown up.
                del implied["age"]
            self.implied = implied | self.implied

    def answers_to(self, role: str) -> bool:
        """Whether the story has called them that, or something that comes to the same."""
        is_synonym = any(role in people_words().synonyms.get(own, ()) for own in self.roles)
        build = roles()[role].traits.get("build") if role in roles() else None
        return role in self.roles or (is_synonym and build in (None, self.build))

    def fits(self, traits: Traits, is_strict: bool) -> bool:
        """Whether they could be so described. With `is_strict`, a guess at their build or age counts against them."""
        build = self.build if is_strict else self.all_traits.get("build")
        age = self.all_traits.get("age", "adult" if is_strict or ("age" in traits and self.role) else None)
        if traits.get("build") and build and build != traits["build"]:
            return False
        if "age" not in traits or age is None:
            return not (is_strict and "build" in traits and traits["build"] and age in YOUNG)
        return age == traits["age"] or (traits["age"] in YOUNG and age in (*YOUNG, "teenager"))
