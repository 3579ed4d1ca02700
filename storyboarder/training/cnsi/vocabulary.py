"""The words that the paper's sentence encoder knows, and their GloVe vectors if there are any."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storyboarder.errors import StoryboarderError
from storyboarder.inference.vectors import Vectors

_MAX_WORDS = 26_000
_MAX_SENTENCE = 100  # Words a sentence.
_WORD = re.compile(r"\w+?(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\w+")  # Clitics are split off, as in GloVe.


class Vocabulary:
    """Numbers its words from 1. Every other word is 0."""

    def __init__(self, words: Sequence[str]):
        self.words = list(words)
        self._numbers = {word: number for number, word in enumerate(words, 1)}

    def __len__(self) -> int:
        return len(self.words) + 1

    def encode(self, sentence: str) -> NDArray[np.int64]:
        return np.array([self._numbers.get(word, 0) for word in _words(sentence)[:_MAX_SENTENCE]] or [0], np.int64)


def learned_vocabulary(sentences: Iterable[str]) -> Vocabulary:
    """Words seen once stay unknown, so that the unknown word is trained too."""
    return Vocabulary([word for word, count in _count(sentences).most_common(_MAX_WORDS) if count > 1])


def whole_vocabulary(sentences: Iterable[str]) -> Vocabulary:
    """For pretrained vectors, which are as good for a word seen once."""
    return Vocabulary([word for word, _ in _count(sentences).most_common(_MAX_WORDS)])


def glove_vocabulary(sentences: Iterable[str], path: Path) -> tuple[Vocabulary, Vectors]:
    """The commonest words that the file has, and their vectors; the unknown word's is zero."""
    counts = _count(sentences)
    vectors: dict[str, Vectors] = {}
    width = 0
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            width = width or line.strip().count(" ")
            word, *values = line.strip().rsplit(" ", width)  # A few of GloVe's words hold spaces.
            if not word or (word not in counts and len(values) == width > 0):
                continue
            try:
                vectors[word] = np.array(values, np.float32).reshape(max(width, 1))
            except ValueError as error:
                raise StoryboarderError(
                    f"{path}, line {number}, is not a word and its vector; give a GloVe text file."
                ) from error
    words = [word for word, _ in counts.most_common() if word in vectors][:_MAX_WORDS]
    if not words:
        raise StoryboarderError(f"{path} has none of the training words; give a GloVe text file in their language.")
    return Vocabulary(words), np.stack([np.zeros(width, np.float32), *(vectors[word] for word in words)])


def _count(sentences: Iterable[str]) -> Counter[str]:
    return Counter(word for sentence in sentences for word in _words(sentence))


def _words(sentence: str) -> list[str]:
    return _WORD.findall(sentence.lower().replace("’", "'"))
