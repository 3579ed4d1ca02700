"""Ranks a library's pictures for each sentence of a story."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyboarder.analysis.coherence import coherence_of
from storyboarder.board.frame import Alternative, Background
from storyboarder.board.request import DraftResult, FrameRequest
from storyboarder.inference.checkpoint import WIDTH
from storyboarder.inference.vectors import TextEncoder, Vectors, unit
from storyboarder.library.large.search import LargeIndex
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.sources.cnsi.appraisal import Appraisal, appraise
from storyboarder.sources.cnsi.asked_sizes import size_costs
from storyboarder.sources.cnsi.background_queries import BackgroundQueries
from storyboarder.sources.cnsi.belonging import OUTSIDE, belonging_for
from storyboarder.sources.cnsi.encoder import Encoder, PlainEncoder, passage_texts
from storyboarder.sources.cnsi.joint_choice import (
    WhitenedPictures,
    anchor_weights,
    joint_log_odds,
    own_log_odds,
    to_log_odds,
)
from storyboarder.sources.cnsi.large_scores import LargeScores
from storyboarder.sources.cnsi.named_pictures import NamedPictures
from storyboarder.sources.cnsi.picking import duplicate_groups, offer_early, rankings
from storyboarder.sources.cnsi.preferences import preference_costs
from storyboarder.sources.cnsi.scores import Score
from storyboarder.sources.cnsi.segments import Segment, Slot, segments
from storyboarder.sources.cnsi.sentence_fit import SentenceFit
from storyboarder.sources.cnsi.shortlist import shortlist
from storyboarder.sources.cnsi.shown import Shown
from storyboarder.sources.cnsi.weak_matches import Wording, find_weak_matches
from storyboarder.sources.cnsi.whitening import whitening_for

_ANCHOR_SHORTLIST = 30  # This many more candidates are added for each frame that is staying.
_EXAMPLE_SHORTLIST = 100  # And this many for each slot that asks for pictures like an example.
_SIZE_SHORTLIST = 150  # And this many for each slot that asks for a shot size.
_SETTING_WEIGHT = 0.7  # A scene's place and time count for this much beside each sentence.
_FIRST_ALTERNATIVES = 4  # One of this many is always the best match for the sentence alone.


@dataclass(frozen=True)
class Ranking:
    """Which steps of the ranking are used. The app sets only the continuity; evaluation leaves steps out."""

    continuity: float = 0.5
    whitened: bool = True
    joint: bool = True
    penalises_hubs: bool = True
    coherence_of: Callable[[Sequence[str]], tuple[Vectors, str | None]] = coherence_of

    @property
    def context(self) -> float:
        """How far a sentence is read with its neighbours: wholly, from the default continuity up."""
        return min(1, 2 * self.continuity)

    @property
    def strength(self) -> float:
        """Of the joint choice. It is 1 at the default continuity."""
        return 2 * self.continuity if self.joint else 0.0


class _Texts(NamedTuple):
    """A segment's texts. Each is (slots, 768)."""

    sentences: Vectors  # Each slot's own words, without its setting.
    queries: Vectors
    passages: Vectors


class _Known(NamedTuple):
    """Those of some frames whose vectors are known."""

    positions: list[int]  # Among the frames.
    rows: Rows  # In the library, or OUTSIDE.
    whitened: WhitenedPictures


class Retriever:
    """Finds frames for requests. `vector_of` gives the vector of a frame that is not in the library, if it can.

    `large` is the large picture model's view of the index, where that model serves.
    """

    def __init__(
        self,
        index: Callable[[], PictureIndex],
        texts: TextEncoder,
        encoder: Encoder,
        score: Score,
        background_queries: BackgroundQueries,
        ranking: Ranking = Ranking(),
        vector_of: Callable[[Background], Vectors | None] = lambda frame: None,
        large: LargeIndex | None = None,
    ):
        self._large = large
        self._index, self._texts, self._encoder, self._score = index, texts, encoder, score
        self._background_queries, self._ranking, self._vector_of = background_queries, ranking, vector_of

    def retrieve(self, requests: Sequence[FrameRequest], k: int) -> DraftResult:
        index = self._index()
        if not len(index):
            return DraftResult()
        shown = Shown(requests)
        alternatives: dict[int, tuple[Alternative, ...]] = {}
        weak: set[int] = set()
        notices: set[str] = set()
        for segment in segments(requests):
            slots, texts = segment.slots, self._encode(segment, notices, self._texts, self._encoder)
            candidates, fit, log_odds = self._score_candidates(segment, texts, index, shown, k)
            keys, groups = index.keys(candidates.rows), duplicate_groups(candidates.vectors)
            choosing = [n for n, slot in enumerate(slots) if slot.wanted and not slot.held]
            orders = rankings(log_odds, shown.repeat_costs(segment, keys), groups, choosing)
            are_weak = self._are_weak(slots, texts, candidates, keys, orders)
            for n, (slot, order) in enumerate(zip(slots, orders, strict=True)):
                if not slot.wanted:
                    continue
                if not slot.like:
                    order = offer_early(order, int(fit.cosines[n].argmax()), groups, min(k, _FIRST_ALTERNATIVES))
                    weak.update(slot.wanted if are_weak[n] else ())
                frames = [index.pictures[row] for row in candidates.rows[order[: k + 1]]]
                alternatives |= dict.fromkeys(slot.wanted, _alternatives(slot, frames, log_odds[n, order[: k + 1]])[:k])
                if n in choosing:
                    shown.add(segment, frames[0])
        results = (requests[at].result(found, at in weak) for at, found in sorted(alternatives.items()))
        return DraftResult(tuple(results), notices=tuple(sorted(notices)))

    def _encode(self, segment: Segment, notices: set[str], texts: TextEncoder, encoder: Encoder) -> _Texts:
        parts = []
        for passage in segment.passages:
            words, settings = zip(*(slot.words for slot in passage), strict=True)
            coherence, notice = self._ranking.coherence_of(words)
            notices.update(filter(None, [notice]))
            alone = texts.encode(passage_texts(words))
            placed = alone.copy()
            for n, setting in enumerate([*settings, max(settings)]):  # The passage has the setting of any of its slots.
                if setting:
                    placed[n] = unit(alone[n] + _SETTING_WEIGHT * texts.encode([setting])[0])
            queries = encoder.queries(placed, coherence)
            parts.append(np.stack(np.broadcast_arrays(alone[:-1], placed[:-1], placed[-1], queries)))
        sentences, own, passages, queries = np.concatenate(parts, axis=1)
        shares = np.array([[0 if slot.is_search else self._ranking.context] for slot in segment.slots], np.float32)
        return _Texts(sentences, unit(own + shares * (queries - own)), passages)

    def _score_candidates(
        self, segment: Segment, texts: _Texts, index: PictureIndex, shown: Shown, k: int
    ) -> tuple[Appraisal, SentenceFit, Vectors]:
        """The pictures that are shortlisted, how they fit each slot's sentence, and (slots, pictures) log-odds."""
        whitening, slots, ranking = whitening_for(index), segment.slots, self._ranking
        queries = np.vstack([texts.queries, texts.passages])
        if ranking.whitened and self._score.is_linear:
            queries = whitening.query(queries)
        anchors, named = shown.anchors(segment), NamedPictures(segment, index)
        anchored = self._known([anchor.background for anchor in anchors], index)
        examples = self._known([slot.like for slot in slots], index)
        sized = [n for n, slot in enumerate(slots) if slot.size and slot.wanted]
        shortlists = [
            shortlist(queries, self._score, index, anchored.rows, named.rows, shown.count_in(segment), k),
            index.nearest(texts.sentences, 1),
            index.nearest(texts.sentences[sized], _SIZE_SHORTLIST),
            index.nearest(whitening.likeness_query(anchored.whitened), _ANCHOR_SHORTLIST),
            index.nearest(whitening.likeness_query(examples.whitened), max(k, _EXAMPLE_SHORTLIST)),
        ]
        if large := self._large_scores(segment):
            shortlists.append(large.shortlist(queries, index))
        candidates = appraise(np.unique(np.concatenate(shortlists, axis=None)), index, self._background_queries)
        rows, pictures, whitened, hubness = candidates
        fit = SentenceFit(texts.sentences, pictures, index.sample, self._background_queries)
        bonuses, naming = named.bonuses(rows, fit.degrees)
        fits = np.maximum(fit.degrees, naming)

        typical = self._score(queries, index.sample)
        spread = typical.std(axis=1, keepdims=True) + 1e-6
        standardised = (self._score(queries, pictures) - typical.mean(axis=1, keepdims=True)) / spread
        scores, passages = np.split(large.blended(standardised, rows) if large else standardised, 2)
        own = bonuses + own_log_odds(
            scores, passages, hubness * ranking.penalises_hubs, whitened.density, ranking.strength
        )
        is_open = np.array([not (slot.held or slot.like) for slot in slots])
        is_locked = np.array([anchors[n].is_locked for n in anchored.positions], bool)
        bonds, anchor_bonds = (_bonds(frames, candidates, index) for frames in (candidates, anchored))
        weights = anchor_weights(own[is_open], anchor_bonds, is_locked, len(index))
        # Continuity may choose among the pictures that fit a plain sentence, but may not replace them.
        freedom = 1 - fit.plainness()[:, None] * (1 - fits)
        log_odds = joint_log_odds(own, bonds, is_open, anchor_bonds, weights, freedom, ranking.strength)

        # What the user asks for outright is taken at their word.
        searching, like = np.array([slot.is_search for slot in slots]), examples.positions
        log_odds[searching] = (to_log_odds(scores) + bonuses)[searching]
        log_odds[like] = 30 * examples.whitened.vectors @ whitened.vectors.T + log_odds[like] * searching[like, None]
        log_odds -= size_costs([slot.size for slot in slots], pictures, fit, naming)
        preferences = [slot.preferences for slot in slots]
        # Looking every candidate up is slow, and only its faces need it.
        frames = [index.pictures[row] for row in rows] if any(wanted.face for wanted in preferences) else []
        return candidates, fit, log_odds - preference_costs(preferences, frames, pictures, fits, naming)

    def _large_scores(self, segment: Segment) -> LargeScores | None:
        """The order embedding was trained on the base model's vectors, so that score goes without."""
        if self._large is None or not self._score.is_linear:
            return None
        texts = self._encode(segment, set(), self._large.texts, PlainEncoder())
        return LargeScores(self._large, np.vstack([texts.queries, texts.passages]))

    def _are_weak(
        self, slots: Sequence[Slot], texts: _Texts, candidates: Appraisal, keys: list[str], orders: list[Rows]
    ) -> NDArray[np.bool_]:
        """Of the frame that each slot will show."""
        columns = [
            keys.index(slot.held.key) if slot.held and slot.held.key in keys else order[0]
            for slot, order in zip(slots, orders, strict=True)
        ]
        frames = candidates.whitened.of(columns)
        words = [Wording(slot.words.sentence, slot.is_scripted_action) for slot in slots]
        same_scene = frames.same_scene_probability(frames)
        return find_weak_matches(
            words, texts.sentences, candidates.vectors[columns], same_scene, self._background_queries
        )

    def _known(self, frames: Sequence[Background | None], index: PictureIndex) -> _Known:
        positions, rows, vectors = [], [], []
        for position, frame in enumerate(frames):
            if frame is not None:
                row = index.row_of.get(frame.key, OUTSIDE)
                vector = self._vector_of(frame) if row == OUTSIDE else index.vectors(np.array([row]))[0]
                if vector is not None:
                    positions.append(position)
                    rows.append(row)
                    vectors.append(vector)
        whitened = whitening_for(index).whiten(np.array(vectors, np.float32).reshape(-1, WIDTH))
        return _Known(positions, np.array(rows, np.int64), whitened)


def _bonds(frames: Appraisal | _Known, candidates: Appraisal, index: PictureIndex) -> Vectors:
    by_likeness = frames.whitened.same_scene_probability(candidates.whitened)
    return belonging_for(index).bonds(frames.rows, candidates.rows, by_likeness)


def _alternatives(slot: Slot, frames: list[Background], log_odds: Vectors) -> tuple[Alternative, ...]:
    """Pictures that scored higher but went to other panels rank just below the choice."""
    if slot.is_shared and slot.held:
        frames = [slot.held, *(frame for frame in frames if frame.key != slot.held.key)]
    scores = np.minimum.accumulate(log_odds)
    return tuple(Alternative(frame, round(float(score), 3)) for frame, score in zip(frames, scores, strict=False))
