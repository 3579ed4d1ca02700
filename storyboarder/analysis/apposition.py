"""Tells when a noun phrase only says more of the one before it, as in "Nora, a detective"."""

from storyboarder.analysis.chunk_row import ChunkRow
from storyboarder.analysis.lexicon import people_words, piece_phrases
from storyboarder.analysis.listed_nouns import names_an_animal
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.words import phrase_ending


def described_by(row: ChunkRow, at: int, noun: NounPhrase, last: NounPhrase, has_verb: bool) -> NounPhrase | None:
    """Whom `noun`, at that index, describes. `last` is the phrase before it. `has_verb` if its clause has had one."""
    link = row.kind(row.before(at))
    if link == "and":  # As in "Nora, a detective and mother".
        is_bare = not (noun.article or noun.owner or noun.name or noun.head.is_plural)
        return last if is_bare and noun.role and last.descriptions else None
    if link == "noun":  # As in "Karl the giant" and "Pip the rabbit".
        is_a_title = noun.article == "the" and bool(noun.role or names_an_animal(noun.words))
        return last if is_a_title and last.name and not has_verb else None
    if noun.name and last.is_body_part and last.article and last.owner and last.owner.role:
        last = last.owner  # As in "the hand of the groom, Harlan".
    return last if link == "comma" and _is_in_apposition(row, at, noun, last, has_verb) else None


def _is_in_apposition(row: ChunkRow, at: int, noun: NounPhrase, host: NounPhrase, has_verb: bool) -> bool:
    """Whether it says more of the person before the comma, and is not someone else."""
    if row.kind(at - 2) not in ("noun", "adverb") or noun.pronoun or host.pronoun:
        return False
    is_closed = row.kind(at + 1) in ("comma", "preposition", "who", "")
    if noun.head.text[0].isdigit() or noun.words[0].text[0].isdigit():
        return host.is_person and not noun.head.lower.endswith("men") and not (noun.role and noun.head.is_plural)
    if noun.name:
        return (
            is_closed
            and not host.name
            and not host.head.is_plural
            and bool(
                host.role
                or names_an_animal(host.words)
                or (host.owner and not phrase_ending(host.words, piece_phrases()))
            )
        )
    if not host.name:  # As in "his father, a tall man,".
        return is_closed and bool(host.role) and noun.role in people_words().generic and noun.article in ("a", "an")
    is_participle = row.kind(at + 1) == "verb" and row[at + 1].word.lower.endswith(("ing", "ed"))
    if noun.role:
        return not noun.head.is_plural and (is_closed or is_participle or bool(noun.owner))
    is_a_thing = phrase_ending(noun.words, piece_phrases()) is not None and not names_an_animal(noun.words)
    is_set_off = row.kind(at + 1) == "comma" and noun.article == "the"
    return ((is_closed and noun.article in ("a", "an")) or is_set_off) and not (has_verb or is_a_thing)
