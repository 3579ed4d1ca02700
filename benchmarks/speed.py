"""Every figure in docs/speed.md, each beside its baseline from the same run. Use a quiet Linux machine.

python benchmarks/speed.py CAPTIONS.jsonl PHOTOS SCRATCH [PART...]

The parts are indexing, indexed_recall, rescan, drafting, browsing, launch and typing; `prepare` only fills SCRATCH.
"""

import compileall
import json
import os
import platform
import re
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

import numpy as np
from speed_libraries import CAMERA_PHOTOS, Bench

import storyboarder
from storyboarder.inference.checkpoint import BASE
from storyboarder.inference.model_files import tower_file
from storyboarder.inference.vectors import Vectors, unit

Rows = Iterator[tuple[str, str, str, str]]  # Work, measured, baseline, aim.
_BASELINE_PHOTOS = 56
_PROBES = str(Path(__file__).with_name("speed_probes.py"))


def run(home: Path, *arguments: object, stdin: str = "") -> tuple[float, str]:
    """Python's seconds, start to finish, and what it printed."""
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "STORYBOARDER_HOME": str(home)}
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], input=stdin, capture_output=True, text=True, env=environment
    )
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start, done.stdout


def probe(home: Path, name: str, *arguments: object) -> dict[str, float]:
    start = time.time()
    seconds, printed = run(home, _PROBES, name, *arguments)
    findings = json.loads(printed.splitlines()[-1])
    return {**findings, "in all": seconds, "at": findings.get("at", start) - start}


def indexing(bench: Bench) -> Rows:
    """The baseline's start is not timed, so a few photos give its rate."""
    folder, home = bench.camera(), bench.fresh_home("indexing")
    tower_file(BASE, "vision", "int8")  # It is converted only once, so that is not timed.
    usual = _BASELINE_PHOTOS / probe(home, "usual_indexing", folder, _BASELINE_PHOTOS, home / "usual.npy")["seconds"]
    ours = CAMERA_PHOTOS / run(home, "-m", "storyboarder", "index", folder)[0]
    measured = f"{ours:.2f} a second ({ours / usual:.2f}x)"
    yield f"Indexing 12-megapixel JPEGs, on {_processor()}", measured, f"{usual:.2f} with `transformers`", "4x"


def indexed_recall(bench: Bench) -> Rows:
    folder, home, captions = bench.camera(), bench.fresh_home("indexing"), bench.caption_vectors()
    truth = [number for number, row in enumerate(bench.rows()) for _ in row.captions]

    def recall(pictures: Vectors) -> str:
        return f"{100 * np.mean((captions @ unit(pictures).T).argmax(axis=1) == truth):.1f}%"

    probe(home, "usual_indexing", folder, CAMERA_PHOTOS, home / "usual.npy")
    run(home, "-m", "storyboarder", "index", folder)
    with closing(sqlite3.connect(home / "catalogue.db")) as db:
        rows = db.execute("SELECT vector FROM pictures JOIN vectors USING (id) ORDER BY path").fetchall()
    vectors = np.stack([np.frombuffer(vector, np.float32) for (vector,) in rows])
    yield "Their caption recall@1", recall(vectors), recall(np.load(home / "usual.npy")), "within 1 point"


def _processor() -> str:
    facts = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    vnni = "VNNI" if "vnni" in facts.get("flags", "") else "no VNNI"
    name = facts.get("model name", platform.machine())
    return f"{len(os.sched_getaffinity(0))} cores of {name} (family {facts.get('cpu family', 'unknown')}, {vnni})"


def rescan(bench: Bench) -> Rows:
    home = bench.synthetic(10_000)
    bare, ours = (probe(home, name, home / "pictures") for name in ("listing", "rescan"))
    measured = f"{ours['in all']:.2f} s, {'a' if ours['loaded a model'] else 'no'} model loaded"
    yield "Rescan of 10,000 files", measured, f"{bare['in all']:.2f} s to list them", "2 s"


def drafting(bench: Bench) -> Rows:
    bare = probe(bench.synthetic(100_000), "bare_texts", bench.stories())["seconds"]
    ours = probe(bench.synthetic(100_000), "drafting", bench.stories())
    five, one = ours["five"], ours["one"]
    yield (
        "Five sentences, 100,000 pictures",
        f"{five:.2f} s ({five / bare:.2f}x)",
        f"{bare:.2f} s for six texts",
        "1.2x",
    )
    yield "Editing one sentence", f"{one:.2f} s ({one / five:.2f}x)", "the five", "0.5x"
    million = probe(bench.synthetic(1_000_000), "drafting", bench.stories())
    yield (
        "Five sentences, 1,000,000 pictures",
        f"{million['five']:.2f} s ({million['five'] / five:.2f}x)",
        "100,000",
        "2x",
    )
    yield "Share of their exact top 10", f"{million['recall']:.1%}", f"{ours['recall']:.1%} at 100,000", "95%"
    yield "Their peak memory, drafting", f"{million['peak']:.2f} GB", f"{ours['peak']:.2f} GB at 100,000", "3 GB"


def browsing(bench: Bench) -> Rows:
    ours = probe(bench.synthetic(100_000), "browsing", bench.stories())
    yield "Memory, window and workers, 100,000 pictures", f"{ours['memory']:.2f} GB", "", "1.5 GB"
    yield "Longest stall, scrolling them", f"{1000 * ours['stall']:.0f} ms", "", "50 ms"


def launch(bench: Bench) -> Rows:
    compileall.compile_dir(Path(storyboarder.__file__).parent, quiet=1)  # Installing compiles the source too.
    home, story = bench.synthetic(100_000), json.loads(bench.stories())[0]
    bare, ours = (median(probe(home, name)["at"] for _ in range(3)) for name in ("empty_window", "launch"))
    yield "Launch to a painted window", f"{ours:.2f} s", f"{bare:.2f} s for an empty one", "1 s"
    bare = probe(home, "bare_texts", json.dumps([story]))["in all"]
    ours = median(run(home, "-m", "storyboarder", "draft", "-", "--json", stdin=" ".join(story))[0] for _ in range(3))
    yield "Cold `draft`, 100,000 pictures", f"{ours:.1f} s", f"{bare:.1f} s for the text tower alone", "6 s"


def typing(bench: Bench) -> Rows:
    ours = probe(bench.fresh_home("typing"), "typing_while_indexing", bench.stories(), bench.camera())
    stalls = f"{1000 * ours['stall']:.0f} ms", f"{1000 * ours['idle stall']:.0f} ms at rest"
    yield "Longest stall, indexing and typing", *stalls, "50 ms"
    yield "Last key to frame, while indexing", f"{ours['busy']:.2f} s", f"{ours['idle']:.2f} s when paused", "the same"


def prepare(bench: Bench) -> Rows:
    bench.camera()
    bench.caption_vectors()
    for count in (10_000, 100_000, 1_000_000):
        bench.synthetic(count)
    yield from ()


def main(captions: str, photos: str, scratch: str, *names: str) -> None:
    bench = Bench(Path(photos), Path(captions), Path(scratch).resolve())
    parts = {
        part.__name__: part for part in (prepare, indexing, indexed_recall, rescan, drafting, browsing, launch, typing)
    }
    print("| Work | Measured | Baseline | Aim |\n| --- | --- | --- | --- |")
    for name in names or parts:
        for row in parts[name](bench):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
