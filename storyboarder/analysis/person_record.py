"""What the reader has learnt of one person."""

from dataclasses import dataclass, field
from typing import Literal

from storyboarder.analysis.ages import Ages
from storyboarder.analysis.lexicon import people_words, roles
from storyboarder.analysis.looks import MINORS, YOUNG
from storyboarder.analysis.word_lists import Traits

Build = Literal["woman", "man"]


@dataclass(eq=False)
class PersonRecord:
    """What is known of one person so far."""

    guess: Build
    role: str = ""  # Only for someone who has no proper name.
    traits: Traits = field(default_factory=dict)  # What the story says outright of how they usually look.
    implied: Traits = field(default_factory=dict)  # What their roles suggest.
    roles: set[str] = field(default_factory=set)  # Every noun that the story has used for them.
    ages: Ages = field(default_factory=Ages)
    costume: Traits = field(default_factory=dict)  # What they wear for this scene only.
    first_scene: int | None = None  # The number of the first that they were seen in.
    is_one_of_several: bool = False  # They came on as one of "the kids" or the like.
    was: str = ""  # The stranger whom they turned out to be.

    @property
    def usual_traits(self) -> Traits:
        return self.implied | self.traits

    @property
    def all_traits(self) -> Traits:
        return self.usual_traits | ({"age": self.ages.now} if self.ages.now else {})

    @property
    def looks(self) -> Traits:
        """What may be different in this scene. A child's age always may, since they may yet grow up."""
        age = self.all_traits.get("age", "")
        is_usual = not age or (age == self.usual_traits.get("age", "adult") and age not in MINORS)
        return self.costume if is_usual else {"age": age} | self.costume

    @property
    def build(self) -> Build:
        return "woman" if self.usual_traits.get("build", self.guess) == "woman" else "man"

    def take_role(self, role: str) -> None:
        if role in roles() and roles()[role].is_for_a_day and not self.role:
            self.roles.add(role)
            self.implied = {"build": roles()[role].traits["build"]} | self.implied
            self.costume |= {trait: value for trait, value in roles()[role].traits.items() if trait != "build"}
        elif role in roles() and role not in self.roles:
            self.roles.add(role)
            implied = dict(roles()[role].traits)
            if not self.role and role in ("son", "daughter", "niece", "nephew"):  # They may well be grown up.
                del implied["age"]
            self.implied = implied | self.implied

    def take_age(self, age: str, is_passing: bool = False) -> None:
        """Their usual age is the first at which they are grown up."""
        self.ages.tell(age, is_passing)
        usual = self.traits.get("age")
        if not is_passing and (usual is None or (usual in MINORS and age not in YOUNG)):
            self.traits["age"] = age

    def answers_to(self, role: str) -> bool:
        """Whether the story has called them that, or something that comes to the same."""
        said = self.roles - {"father", "sister"} if self.role else self.roles  # Only as a title is either a calling.
        is_synonym = any(role in people_words().synonyms.get(own, ()) for own in said)
        is_synonym |= any(role in same and not same.isdisjoint(self.roles) for same in people_words().same)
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
        return age == traits["age"] or (traits["age"] in YOUNG and age in MINORS)
