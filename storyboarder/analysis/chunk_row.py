"""The chunks of one sentence, and what can be told of one from its neighbours alone."""

from itertools import count

from storyboarder.analysis.chunks import Chunk
from storyboarder.analysis.noun_phrase import NounPhrase


class ChunkRow(list[Chunk]):
    """Its methods take an index, which may be off either end."""

    def is_in_list(self, at: int) -> bool:
        following = at + 1
        while self.kind(following) == "comma" and self.kind(following + 1) in ("noun", "and"):
            following += 1 + (self.kind(following + 1) == "noun")
        return self.kind(following) == "and" and self.kind(following + 1) == "noun"

    def before(self, at: int) -> int:
        """The index of the chunk before, passing over adverbs and denials."""
        return next((n for n in range(at - 1, -1, -1) if self.kind(n) not in ("adverb", "denial")), -1)

    def after(self, at: int) -> int:
        """The index of the next chunk that is not an adverb."""
        return next(n for n in count(at + 1) if self.kind(n) != "adverb")

    def kind(self, at: int) -> str:
        return self[at].kind if 0 <= at < len(self) else ""

    def continues_subject(self, at: int, noun: NounPhrase) -> bool:
        """Whether this chunk may lie between a subject and its verb, as in "and a man in a hat waves"."""
        kind = self.kind(at)
        if kind == "noun":
            return self.kind(at - 1) in ("preposition", "and")
        is_link = kind == "preposition" or (kind == "and" and noun.is_person)
        return is_link and self.kind(at + 1) == "noun"

    def heads_a_list_of_names(self, at: int, noun: NounPhrase) -> bool:
        """In "two robbers, Al and Bo", there are not four people."""
        first = self[at + 2].noun if self.kind(at + 1) == "comma" and self.kind(at + 2) == "noun" else None
        is_listed = first is not None and bool(first.name) and self.is_in_list(at + 2)
        return is_listed and bool(noun.role) and noun.head.is_plural and self.kind(at - 1) in ("", "comma")
