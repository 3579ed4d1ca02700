"""Follows one person's age through a story that may jump back and forth in time."""

from dataclasses import dataclass, field

from storyboarder.analysis.looks import MINORS, age_at

_YEARS = {"small child": 4, "child": 9, "teenager": 16, "adult": 30, "middle-aged": 50, "elder": 70}


@dataclass
class Ages:
    """Each is one of the stage's ages, or empty if the story has not said."""

    here: str = ""  # In this scene.
    is_told: bool = False  # This scene has said so.
    last: str = ""  # In the last scene that they were in.
    lasting: str = ""  # In a scene that gives no sign of when it is.
    oldest: str = ""
    by_company: dict[str, str] = field(default_factory=dict)  # When they were last with each other person.

    @property
    def now(self) -> str:
        return self.here or self.lasting

    @property
    def varies(self) -> bool:
        return len({*self.by_company.values(), self.now, self.oldest} - {""}) > 1

    def tell(self, age: str, is_passing: bool = False) -> None:
        """An age `is_passing` in a flashback. So is a childhood, for someone who has been grown up."""
        self.here, self.is_told = age, True
        if is_passing:
            return
        if _YEARS[age] > _YEARS.get(self.oldest, 0):  # The story's present has moved on.
            self.by_company = {other: age if was == self.oldest else was for other, was in self.by_company.items()}
            self.oldest = age
        if age not in MINORS or self.oldest in MINORS:
            self.lasting = age

    def after(self, years: int) -> str:
        return age_at(_YEARS[self.lasting or "adult"] + years)

    def end_scene(self) -> None:
        self.here, self.last, self.is_told = "", self.here, False
