"""One HTML file in which a client watches the animatic and reads its shots, with nothing installed and no network.

It holds the same video as the MP4, so the moves, transitions and sound cannot differ. Users' text is only ever escaped
into elements: none of it reaches a script, a style or an address.
"""

import base64
import hashlib
import io
import tempfile
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template

from storyboarder.board.timing import running_time
from storyboarder.export import mp4
from storyboarder.export.frames import frame_of
from storyboarder.export.job import Job
from storyboarder.export.timing import Cut, cuts
from storyboarder.files import replacing
from storyboarder.painting.pixels import as_picture
from storyboarder.paths import RESOURCES
from storyboarder.progress import counted

_PARTS = RESOURCES / "review"
_VIDEO_SIDE, _STILL_SIDE = 1280, 480  # Pixels.
_CHUNK = 3 << 20  # Bytes of video in one element. A browser limits the length of a string.
_PAGE_END = "<!-- video -->"


def write(job: Job, path: Path) -> None:
    opening, closing = _page(job).rsplit(_PAGE_END, 1)
    with replacing(path) as temporary, tempfile.TemporaryDirectory() as folder, temporary.open("wb") as file:
        video = Path(folder, "animatic.mp4")
        mp4.write(replace(job, options=replace(job.options, size=job.options.size or _VIDEO_SIDE)), video)
        file.write(opening.encode(errors="replace"))
        with video.open("rb") as source:
            while chunk := source.read(_CHUNK):
                file.write(b'<script type="text/plain" class="video">%s</script>\n' % base64.b64encode(chunk))
        file.write(closing.encode())


def _page(job: Job) -> str:
    board = job.board
    page, style, script = ((_PARTS / name).read_text("utf-8") for name in ("page.html", "style.css", "player.js"))
    credits = job.dated_credits._asdict()
    credits["length"] = f"{counted(len(board.entries), 'shot')}, {running_time(board.duration)}"
    return Template(page).substitute(
        title=escape(job.title),
        logo=_logo(job),
        credits="".join(f"<div><dt>{name}</dt>{_text('dd', value)}</div>" for name, value in credits.items() if value),
        aspect=f"{board.aspect:.4f}",
        shots="\n".join(_shot(job, cut) for cut in job.tracked("Drawing shots", cuts(board, job.options.rate))),
        changes=_changes(job),
        watermark=_text("footer", board.paperwork.watermark),
        style=style,
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
    )


def _shot(job: Job, cut: Cut) -> str:
    entry, panel = cut.entry, cut.entry.panel
    change = job.changes.by_panel.get(panel.id) if job.changes else None
    label = _text("b", entry.number) + (_mark(change.mark) if change else "") + _text("span", str(panel.details))
    words = [
        _text("p", job.board.scene_title(entry.beat), "scene"),
        _text("p", entry.beat.action),
        *(_text("p", said.speaker, "speaker") + _text("p", said.text, "speech") for said in entry.beat.dialogue),
        _text("p", panel.client_notes.strip(), "notes"),
    ]
    width, height = replace(job, options=replace(job.options, size=None)).frame_size(_STILL_SIDE)
    as_picture(frame_of(job, (width, height), entry)).save(jpeg := io.BytesIO(), "JPEG", quality=80)
    start, clear = (float((cut.start + n) / job.options.rate) for n in (0, cut.head.length if cut.head else 0))
    return (
        f'<li data-start="{start:.4f}" data-clear="{clear:.4f}"><button type="button">'
        f'<img alt="Shot {escape(entry.number)}" width="{width}" height="{height}" '
        f'src="data:image/jpeg;base64,{_base64(jpeg.getvalue())}"></button>'
        f'<div class="words"><h3>{label}<time>{entry.duration:.1f} s</time></h3>{"".join(words)}</div></li>'
    )


def _changes(job: Job) -> str:
    if not (changes := job.changes):
        return ""
    rows = (
        f"<tr><td>{_mark(change.mark)}</td>{_text('th', change.number)}{_text('td', change.words)}</tr>"
        for change in changes.listed(job.board)
    )
    return f'<section id="changes">{_text("h2", changes.heading)}<table>{"".join(rows)}</table></section>'


def _logo(job: Job) -> str:
    logo = job.board.paperwork.logo
    if logo is None or (png := job.media.get(logo.key)) is None:
        return ""
    ground = " light" if logo.is_light else ""
    return f'<img class="logo{ground}" alt="Logo" src="data:image/png;base64,{_base64(png)}">'


def _mark(mark: str) -> str:
    return _text("mark", mark, mark.lower())


def _text(element: str, text: str, style: str = "") -> str:
    attributes = f' class="{style}"' if style else ""
    return f'<{element}{attributes} dir="auto">{escape(text)}</{element}>' if text else ""


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
