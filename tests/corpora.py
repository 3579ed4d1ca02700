"""Writes stories and captions in the formats that training reads, and reads the tables that evaluation prints."""

import json

import pictures
from storyboarder.training.data import is_held_out

SENTENCES = [f"{sentence.rstrip('.')}." for sentence in pictures.STORY.split(". ")]
STORY = {"album": "a", "sentences": SENTENCES, "pictures": pictures.STORY_FRAMES}
HELD_OUT = next(name for name in map(str, range(99)) if is_held_out(name))


def write_rows(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def write_sis(path, stories):
    """`stories` are (album, {photo: sentence}). Sentences go last first: only their numbers give the order."""
    annotations = [
        [
            {
                "original_text": sentence,
                "album_id": album,
                "photo_flickr_id": photo,
                "story_id": str(number),
                "tier": "story-in-sequence",
                "worker_arranged_photo_order": order,
                "text": "[male] did it .",
            }
        ]
        for number, (album, story) in enumerate(stories)
        for order, (photo, sentence) in reversed(list(enumerate(story.items())))
    ]
    path.write_text(json.dumps({"images": [], "albums": [], "annotations": annotations}))
    return path


def write_dii(path, captions):
    annotations = [
        [{"original_text": text, "album_id": "1", "photo_flickr_id": photo, "photo_order_in_story": 0, "text": ""}]
        for photo, texts in captions.items()
        for text in texts
    ]
    path.write_text(json.dumps({"images": [], "albums": [], "annotations": annotations}))
    return path


def write_coco(path, captions):
    images = [{"id": number, "file_name": f"{stem}.png"} for number, stem in enumerate(captions)]
    annotations = [
        {"image_id": number, "id": 0, "caption": text}
        for number, texts in enumerate(captions.values())
        for text in texts
    ]
    path.write_text(json.dumps({"info": {}, "images": images, "annotations": annotations}, indent=1))
    return path


def figures(output, title, method):
    """The method's values in a table, without their intervals."""
    row = next(line for line in output[output.index(title) :].splitlines() if line.startswith(method))
    return [cell.split()[0] for cell in row[len(method) :].split("  ") if cell.strip()]
