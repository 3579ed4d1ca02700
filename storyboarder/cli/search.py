"""storyboarder search"""

import json
from argparse import Namespace

from storyboarder.board.frame import Picture
from storyboarder.cli.console import Meter, say, show
from storyboarder.cli.index import index_and_report, rebuild_and_report
from storyboarder.errors import StoryboarderError
from storyboarder.inference.siglip import TextTower
from storyboarder.library.catalogue import has_folders, open_catalogue
from storyboarder.library.filtering import VectorTags, matching_rows, vector_tags
from storyboarder.library.large.search import LargeModel, search_words
from storyboarder.library.search import Library
from storyboarder.library.tagging import tag_missing, with_faces
from storyboarder.library.tags import TagFilter
from storyboarder.progress import counted

_USUAL_COUNT = 10


def run(arguments: Namespace) -> None:
    if not arguments.library:
        rebuild_and_report()
        if not has_folders():
            raise StoryboarderError("The library is empty; give --library FOLDER, or run `storyboarder index FOLDER`.")
    index = Library(index_and_report(arguments.library) if arguments.library else []).index()
    if not len(index):
        raise StoryboarderError("No indexed pictures can be reached; plug their drive in, or give --library FOLDER.")

    wanted = TagFilter(arguments.size, arguments.faces, arguments.time, arguments.inside)
    with open_catalogue() as catalogue:
        if wanted.faces and not arguments.library:
            tag_missing(catalogue, catalogue.folder_paths(), Meter())
        scores = None
        if words := " ".join(arguments.words).strip():
            count = arguments.k or _USUAL_COUNT
            rows, scores = search_words(words, index, TextTower(Meter()), LargeModel(Meter()), count, wanted)
        else:
            rows = matching_rows(index, wanted)[: arguments.k]
        if not len(rows):
            say(_why_none(wanted))
        for rank, row in enumerate(rows):
            picture, vector = index.pictures[row], index.vectors(row[None])
            if isinstance(picture, Picture):
                score = None if scores is None else round(float(scores[rank]), 4)
                show(
                    (_as_json if arguments.json else _as_text)(
                        with_faces(catalogue, picture), score, vector_tags(vector)
                    )
                )


def _why_none(wanted: TagFilter) -> str:
    if wanted == TagFilter(wanted.size):
        return f"No picture's size is {wanted.size}; try another size, or leave --size out."
    return "No picture passes these filters; leave one out."


def _as_json(picture: Picture, score: float | None, tags: VectorTags) -> str:
    line = {"path": picture.path, "score": score, "size": tags.sizes[0]}
    if picture.timecode is not None:
        line["timecode"] = picture.timecode
    faces = None if picture.faces is None else len(picture.faces)
    return json.dumps(line | {"faces": faces, "time": tags.times[0], "inside": bool(tags.inside[0])})


def _as_text(picture: Picture, score: float | None, tags: VectorTags) -> str:
    faces = counted(len(picture.faces), "face") if picture.faces else ""
    line = f"{tags.sizes[0]:<16}  {'INT' if tags.inside[0] else 'EXT'}  {tags.times[0]:<5}  {faces:<7}  {picture.path}"
    if picture.timecode is not None:
        line += f" at {picture.timecode:.2f} s"
    return line if score is None else f"{score:6.3f}  {line}"
