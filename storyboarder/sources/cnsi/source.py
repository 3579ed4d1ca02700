"""The `library` source: backgrounds retrieved from the user's own pictures."""

import functools
import os
from collections.abc import Sequence

from storyboarder.board.frame import Background, Picture
from storyboarder.board.request import DraftResult, FrameRequest, SourceSettings
from storyboarder.board.source_info import LIBRARY, STORYGAN
from storyboarder.inference.checkpoint import PICTURE_SIZE
from storyboarder.inference.vectors import Vectors
from storyboarder.library.copies import pixels
from storyboarder.sources.cnsi.background_queries import BackgroundQueries
from storyboarder.sources.cnsi.default_crops import with_default_crops
from storyboarder.sources.cnsi.encoder import StoryEncoder
from storyboarder.sources.cnsi.retriever import Ranking, Retriever
from storyboarder.sources.cnsi.scores import Score, named_score
from storyboarder.sources.resources import Resources


class LibrarySource:
    """Runs the retriever over the library, or over the folder that a scene is limited to."""

    def __init__(self, resources: Resources):
        self._resources = resources
        self._cached_vector = functools.lru_cache(maxsize=1024)(self._encode)

    def draft(self, requests: Sequence[FrameRequest], settings: SourceSettings) -> DraftResult:
        draft = self._search(requests, settings)
        if any(_has_gone(found.background) for result in draft.results for found in result.alternatives):
            self._resources.library.forget()
            draft = self._search(requests, settings)
        return with_default_crops(draft, requests)

    @functools.cached_property
    def _models(self) -> tuple[StoryEncoder, Score, BackgroundQueries]:
        return StoryEncoder(), named_score(self._resources.score), BackgroundQueries.load()

    def _search(self, requests: Sequence[FrameRequest], settings: SourceSettings) -> DraftResult:
        if not len(index := self._resources.index(settings.folder)):
            lacking = (
                f"No picture in {settings.folder} can be reached; plug its drive in and add it, or lift the limit."
            )
            return DraftResult(notices=(lacking,) if settings.folder else ())
        ranking, large = Ranking(settings.continuity), self._resources.large.index_for(index)
        retriever = Retriever(lambda: index, self._resources.texts, *self._models, ranking, self._vector_of, large)
        return retriever.retrieve(requests, settings.k)

    def _vector_of(self, background: Background) -> Vectors | None:
        """Sketches and generated frames have none: they would only pull a board towards whatever looks drawn."""
        if isinstance(background, Picture) and background.source != STORYGAN.name:
            return self._cached_vector(background)
        return None

    def _encode(self, picture: Picture) -> Vectors | None:
        image = pixels(picture, None, 2 * PICTURE_SIZE)
        return None if image is None else self._resources.pictures.encode(image)


def _has_gone(background: Background) -> bool:
    if isinstance(background, Picture) and background.source == LIBRARY.name:
        return not os.path.isfile(background.path or "")
    return False
