"""Ranks a library's pictures for each sentence of a story."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from storyboarder.analysis.coherence import coherence_of
from storyboarder.board.frame import Alternative, Background
from storyboarder.board.request import DraftResult, FrameRequest
from storyboarder.inference.checkpoint import WIDTH
from storyboarder.inference.vectors import TextEncoder, Vectors, unit
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.sources.cnsi.asked_sizes import size_costs
from storyboarder.sources.cnsi.background_queries import BackgroundQueries
from storyboarder.sources.cnsi.belonging import OUTSIDE, belonging_for
from storyboarder.sources.cnsi.encoder import Encoder, passage_texts
from storyboarder.sources.cnsi.joint_choice import (
    WhitenedPictures,
    anchor_weights,
    joint_log_odds,
    own_log_odds,
    to_log_odds,
)
from storyboarder.sources.cnsi.named_pictures import NamedPictures
from storyboarder.sources.cnsi.picking import duplicate_groups, offer_early, rankings
from storyboarder.sources.cnsi.preferences import preference_costs
from storyboarder.sources.cnsi.scores import Score
from storyboarder.sources.cnsi.segments import Anchor, Segment, Slot, segments
from storyboarder.sources.cnsi.sentence_fit import SentenceFit
from storyboarder.sources.cnsi.shortlist import shortlist
from storyboarder.sources.cnsi.shown import Shown
from storyboarder.sources.cnsi.weak_matches import find_weak_matches, scene_consistency
from storyboarder.sources.cnsi.whitening import whitening_for

_ANCHOR_SHORTLIST = 30  # This many more candidates are added for each frame that is staying.
_EXAMPLE_SHORTLIST = 100  # And this many for each slot that asks for pictures like an example.
_SIZE_SHORTLIST = 150  # And this many for each slot that asks for a shot size.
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


class _Known(NamedTuple):
    """Those of some frames whose vectors are known."""

    positions: list[int]  # Among the frames.
    rows: Rows  # In the library, or OUTSIDE.
    whitened: WhitenedPictures


@dataclass(frozen=True)
class _Candidates:
    """The pictures that were shortlisted for a segment."""

    rows: Rows
    frames: Sequence[Background]
    pictures: Vectors  # (candidates, 768)
    whitened: WhitenedPictures
    fit: SentenceFit
    log_odds: Vectors  # (slots, candidates)


class Retriever:
    """Finds frames for requests. `vector_of` gives the vector of a frame that is not in the library, if it can."""

    def __init__(
        self,
        index: Callable[[], PictureIndex],
        texts: TextEncoder,
        encoder: Encoder,
        score: Score,
        background_queries: BackgroundQueries,
        ranking: Ranking = Ranking(),
        vector_of: Callable[[Background], Vectors | None] = lambda frame: None,
    ):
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
            slots, (sentences, passages, queries) = segment.slots, self._encode(segment, notices)
            candidates = self._score_candidates(segment, sentences, np.vstack([queries, passages]), index, shown, k)
            choosing = [n for n, slot in enumerate(slots) if slot.wanted and not slot.held]
            groups = duplicate_groups(candidates.pictures)
            orders = rankings(candidates.log_odds, shown.repeat_costs(segment, candidates.frames), groups, choosing)
            for n, literal in enumerate(np.argmax(candidates.fit.cosines, axis=1)):
                if not slots[n].like:
                    orders[n] = offer_early(orders[n], literal, groups, min(k, _FIRST_ALTERNATIVES))
            for n in choosing:
                shown.add(segment, candidates.frames[orders[n][0]])
            consistency = scene_consistency(candidates.whitened.of([order[0] for order in orders]))
            # Without continuity the frames are not meant to belong together.
            are_weak = find_weak_matches(
                sentences, candidates.pictures, self._background_queries, consistency * self._ranking.context
            )
            for slot, order, log_odds, is_weak in zip(slots, orders, candidates.log_odds, are_weak, strict=True):
                if slot.wanted:
                    best = order[: k + 1]
                    found = _alternatives(slot, [candidates.frames[column] for column in best], log_odds[best])
                    alternatives |= dict.fromkeys(slot.wanted, found[:k])
                    weak.update(slot.wanted if is_weak and not slot.like else ())
        results = (requests[at].result(found, at in weak) for at, found in sorted(alternatives.items()))
        return DraftResult(tuple(results), notices=tuple(sorted(notices)))

    def _encode(self, segment: Segment, notices: set[str]) -> tuple[Vectors, Vectors, Vectors]:
        """Three (slots, 768) arrays: the vectors of each slot's own words, of its passage, and of its query."""
        parts = []
        for passage in segment.passages:
            words = [slot.words for slot in passage]
            coherence, notice = self._ranking.coherence_of(words)
            notices.update(filter(None, [notice]))
            vectors = self._texts.encode(passage_texts(words))
            queries = self._encoder.queries(vectors, coherence)
            parts.append(np.stack(np.broadcast_arrays(vectors[:-1], vectors[-1], queries)))
        own, whole, queries = np.concatenate(parts, axis=1)
        shares = np.array([[0 if slot.is_search else self._ranking.context] for slot in segment.slots], np.float32)
        return own, whole, unit(own + shares * (queries - own))

    def _score_candidates(
        self, segment: Segment, sentences: Vectors, queries: Vectors, index: PictureIndex, shown: Shown, k: int
    ) -> _Candidates:
        """`queries` has a row for each slot, then a row for each slot's passage."""
        whitening, slots, ranking = whitening_for(index), segment.slots, self._ranking
        if ranking.whitened and self._score.is_linear:
            queries = whitening.query(queries)
        anchors, named = shown.anchors(segment), NamedPictures(segment, index)
        anchored = self._known([anchor.background for anchor in anchors], index)
        examples = self._known([slot.like for slot in slots], index)
        sized = [n for n, slot in enumerate(slots) if slot.size and slot.wanted]
        shortlists = [
            shortlist(queries, self._score, index, anchored.rows, named.rows, shown.count_in(segment), k),
            index.nearest(sentences, 1),
            index.nearest(sentences[sized], _SIZE_SHORTLIST),
            index.nearest(whitening.likeness_query(anchored.whitened), _ANCHOR_SHORTLIST),
            index.nearest(whitening.likeness_query(examples.whitened), max(k, _EXAMPLE_SHORTLIST)),
        ]
        rows = np.unique(np.concatenate([found.ravel() for found in shortlists]))
        pictures, frames = index.vectors(rows), [index.pictures[row] for row in rows]
        whitened = whitening.whiten(pictures)
        fit = SentenceFit(sentences, pictures, index.sample, self._background_queries)
        bonuses, naming = named.bonuses(rows, fit.degrees)
        fits = np.maximum(fit.degrees, naming)

        typical = self._score(queries, index.sample)
        spread = typical.std(axis=1, keepdims=True) + 1e-6
        scores, passages = np.split((self._score(queries, pictures) - typical.mean(axis=1, keepdims=True)) / spread, 2)
        hubness = np.zeros(len(pictures), np.float32)
        if ranking.penalises_hubs:
            hubness = self._background_queries.hubness(pictures, index)
        own = own_log_odds(scores, passages, hubness, whitened.density, ranking.strength) + bonuses
        # Continuity may choose among the pictures that fit a plain sentence, but may not replace them.
        freedom = 1 - fit.plainness()[:, None] * (1 - fits)
        log_odds = self._choose_jointly(slots, own, freedom, index, _Known([], rows, whitened), anchors, anchored)

        # What the user asks for outright is taken at their word.
        searching, like = np.array([slot.is_search for slot in slots]), examples.positions
        log_odds[searching] = (to_log_odds(scores) + bonuses)[searching]
        log_odds[like] = 30 * examples.whitened.vectors @ whitened.vectors.T + log_odds[like] * searching[like, None]
        log_odds -= size_costs([slot.size for slot in slots], pictures, fit, naming)
        log_odds -= preference_costs([slot.preferences for slot in slots], frames, pictures, fits, naming)
        return _Candidates(rows, frames, pictures, whitened, fit, log_odds)

    def _choose_jointly(
        self,
        slots: Sequence[Slot],
        own: Vectors,
        freedom: Vectors,
        index: PictureIndex,
        candidates: _Known,
        anchors: Sequence[Anchor],
        anchored: _Known,
    ) -> Vectors:
        def bonds(frames: _Known) -> Vectors:
            by_likeness = frames.whitened.same_scene_probability(candidates.whitened)
            return belonging_for(index).bonds(frames.rows, candidates.rows, by_likeness)

        is_open = np.array([not (slot.held or slot.like) for slot in slots])
        is_locked = np.array([anchors[n].is_locked for n in anchored.positions], bool)
        anchor_bonds = bonds(anchored)
        weights = anchor_weights(own[is_open], anchor_bonds, is_locked, len(index))
        return joint_log_odds(own, bonds(candidates), is_open, anchor_bonds, weights, freedom, self._ranking.strength)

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


def _alternatives(slot: Slot, frames: list[Background], log_odds: Vectors) -> tuple[Alternative, ...]:
    """Pictures that scored higher but went to other panels rank just below the choice."""
    if slot.is_shared and slot.held:
        frames = [slot.held, *(frame for frame in frames if frame.key != slot.held.key)]
    scores = np.minimum.accumulate(log_odds)
    return tuple(Alternative(frame, round(float(score), 3)) for frame, score in zip(frames, scores, strict=False))
