"""A noun phrase, and what its own words tell of it."""

from dataclasses import dataclass, field

from storyboarder.analysis import words as kinds
from storyboarder.analysis.lexicon import (
    people_words,
    roles,
    vocabulary,
)
from storyboarder.analysis.listed_nouns import names_an_animal
from storyboarder.analysis.words import Word, phrase_ending


@dataclass(eq=False)
class NounPhrase:
    """A noun with the words before it, a name or a pronoun."""

    words: list[Word] = field(default_factory=list)  # Without the article. The last is the head.
    article: str = ""
    owner: "NounPhrase | None" = None
    of: "NounPhrase | None" = None  # As in "a cup of tea".
    descriptions: "list[NounPhrase]" = field(default_factory=list)  # As in "Nora, a detective".

    @property
    def head(self) -> Word:
        return self.words[-1]

    @property
    def name(self) -> str:
        return " ".join(word.text for word in self.words if word.is_name) if self.head.is_name else ""

    @property
    def pronoun(self) -> str:
        is_pronoun = self.head.lower in kinds.PRONOUNS | kinds.POSSESSIVES | kinds.REFLEXIVES
        return self.head.lower if is_pronoun else ""

    @property
    def role(self) -> str:
        """The noun for a person or a group in it, as in "her brother Tom"."""
        nouns = [word for word in self.words if not word.is_name]
        if not nouns or self.pronoun or (len(nouns) > 1 and _is_of_no_person(nouns[-2], nouns[-1])):
            return ""
        return phrase_ending(nouns, people_words().groups) or phrase_ending(nouns, roles()) or ""

    @property
    def number(self) -> int | None:
        for word in self.words:
            if word.text.isdecimal() and len(word.text) < 5 and word is not self.head:
                return int(word.text)
            if word.lower in vocabulary().numbers and word is not self.head:
                return vocabulary().numbers[word.lower]
        return None

    @property
    def is_indefinite(self) -> bool:
        return self.article in ("a", "an", "another", "some") or (
            self.head.is_plural and not (self.article or self.owner or self.name)
        )

    @property
    def is_person(self) -> bool:
        is_named = self.name or any(other.name for other in self.descriptions)
        return bool(is_named or self.role or self.pronoun not in ("", "it", "its", "itself"))

    @property
    def is_body_part(self) -> bool:
        return not self.head.is_name and not vocabulary().body.isdisjoint(self.head.noun_forms)

    @property
    def is_a_feeling(self) -> bool:
        """As in "her patience", which shows in her face."""
        return self.owner is not None and self.owner.is_person and self.head.lower in vocabulary().feelings


def _is_of_no_person(modifier: Word, head: Word) -> bool:
    """As in "a stone angel", "the duck family" and "a rubber band"."""
    if head.lower == "band":
        return modifier.lower in ("rubber", "elastic", "wedding", "gold", "hair", "wrist")
    return modifier.lower in vocabulary().effigies or (head.lower == "family" and names_an_animal([modifier]))
