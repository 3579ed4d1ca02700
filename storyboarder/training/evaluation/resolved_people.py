"""A coherence vector whose people are the analysis's, so that "Mara", "she" and "the girl" are one entity."""

from collections.abc import Sequence

from storyboarder.analysis.coherence import coherence_of
from storyboarder.analysis.entities import Role, coherence_vector, entity_grid
from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.board.request import FrameRequest
from storyboarder.inference import english
from storyboarder.inference.vectors import Vectors
from storyboarder.story.model import Beat


def resolved_coherence_of(sentences: Sequence[str]) -> tuple[Vectors, str | None]:
    """As `coherence_of`. A beat's first person is its subject, and any other is an object."""
    unresolved, notice = coherence_of(sentences)
    if notice:
        return unresolved, notice
    pipeline = english.load()
    requests = [FrameRequest(Beat("", 0, 0, sentence)) for sentence in sentences]
    people: dict[str, list[Role]] = {}
    for column, beat in StoryAnalyser(pipeline).analyse(requests, range(len(requests))).beats.items():
        for rank, name in enumerate(target.name for target in beat.featured if target.kind == "person"):
            people.setdefault(name, [Role.ABSENT] * len(sentences))[column] = Role.OBJECT if rank else Role.SUBJECT
    names = {word for name in people for word in name.lower().split()}
    nouns = entity_grid(list(pipeline.pipe(sentence[: english.LONGEST] for sentence in sentences)))
    return coherence_vector([*people.values(), *(row for noun, row in nouns.items() if noun not in names)]), None
