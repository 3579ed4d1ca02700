import base64
import io
import re
from dataclasses import replace
from html.parser import HTMLParser

import av

from storyboarder.board import edits, story_edits
from storyboarder.board.paperwork import Paperwork
from storyboarder.board.revisions import issue
from storyboarder.board.transition import Transition

HOSTILE = """</script><img src=x onerror="alert(1)"> & $title <!-- video -->"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def test_it_holds_the_animatic_and_starts_each_shot_on_its_cut(write):
    fade = Transition("fade", 0.5)
    path = write("a.html", change=lambda b: edits.change(b, [b.panels[1].id], duration=1.5, transition=fade), size=160)
    chunks = re.findall(r'class="video">([^<]*)', path.read_text("utf-8"))
    with av.open(io.BytesIO(b"".join(map(base64.b64decode, chunks)))) as video:
        assert (video.streams.video[0].frames, video.streams.video[0].width) == (5.5 * 24, 160)
    shots = [
        (float(found["data-start"]), float(found["data-clear"])) for tag, found in Page(path).elements if tag == "li"
    ]
    assert shots == [(0, 0), (2, 2.25), (3.5, 3.5)]


def test_text_stays_text_and_nothing_is_fetched(write):
    def change(board):
        board = story_edits.delete(issue(board, HOSTILE, HOSTILE), [board.panels[1].id])
        board = edits.change(board, [board.panels[0].id], notes="Crew only", client_notes=HOSTILE, number='"><i>')
        return replace(board, paperwork=Paperwork(*[HOSTILE] * 6, watermark=HOSTILE))

    page = Page(write("a.html", f"One <b>bold</b> word.\n\nTwo {HOSTILE} too.\n\nThree.", change, size=160))
    assert page.texts.count(HOSTILE) == 9
    assert "One <b>bold</b> word." in page.texts
    assert not any("Crew only" in text for text in page.texts)
    assert [tag for tag, _ in page.elements if tag in ("script", "img", "i")] == ["img", "img", "script", "script"]
    addresses = [value for _, found in page.elements for name, value in found.items() if name in ("src", "href")]
    assert all(address.startswith("data:") for address in addresses)
