"""storyboarder evaluate"""

import functools
import math
from argparse import Namespace
from pathlib import Path

from storyboarder.cli.console import Meter, say, show
from storyboarder.paths import TRAINED_MODELS
from storyboarder.progress import counted
from storyboarder.training.evaluation.methods import BASELINE, SOURCE_DEPTH
from storyboarder.training.evaluation.metrics import Estimate
from storyboarder.training.evaluation.paper_ablation import Ablation, ablate
from storyboarder.training.evaluation.pool import Dataset
from storyboarder.training.evaluation.report import DEPTHS, SALIENCY_DEPTHS, Evaluation, evaluate


def run(arguments: Namespace) -> None:
    dataset = Dataset(arguments.stories, arguments.pictures, arguments.captions, arguments.captioned)
    say_once = functools.cache(say)
    if arguments.only_paper:
        _show_ablation(ablate(dataset, arguments.only_paper, Meter(), say_once), arguments.only_paper)
        return
    result = evaluate(dataset, arguments.models or TRAINED_MODELS, arguments.paper, Meter(), say_once)
    _show_heading(result)
    _show_retrieval(result)
    _show_consistency(result)
    _show_situations(result)
    if result.weak:
        present, removed = map(_percent, result.weak)
        show(f"\nMarked weak, %: {present} with their own pictures present, and {removed} with their album's removed")


def _show_heading(result: Evaluation | Ablation) -> None:
    sentences = counted(sum(len(story.sentences) for story in result.stories), "sentence")
    albums = counted(len({story.album for story in result.stories}), "album")
    kind = "pictures" if result.pool.files else "captions, standing in for pictures"
    show(
        f"{sentences} from {albums}, a pool of {len(result.pool.index):,} {kind}. In brackets, 95% intervals by album."
    )


def _show_ablation(result: Ablation, folders: list[Path]) -> None:
    _show_heading(result)
    chance = [Estimate(*[min(depth / len(result.pool.index), 1)] * 3) for depth in DEPTHS]
    tables = {
        f"Recall of the true picture, %, over {counted(len(folders), 'run')}": {"Chance": chance, **result.recalls},
        "Points gained": result.gains,
        "Recall, given other albums' sentences": result.controls,
    }
    if len(folders) > 1:
        tables |= {f"Recall of {folder}": run for folder, run in zip(folders, result.runs, strict=True)}
    for title, rows in tables.items():
        _show_table(title, [f"@{depth}" for depth in DEPTHS], {name: [*map(_percent, r)] for name, r in rows.items()})


def _show_retrieval(result: Evaluation) -> None:
    size, depths = len(result.pool.index), [f"@{depth}" for depth in DEPTHS]
    chance = [*(f"{100 * min(depth / size, 1):.1f}" for depth in DEPTHS), f"{(size + 1) / 2:g}"]
    recalls = {name: [*map(_percent, r.recalls), _rank(r.median_rank)] for name, r in result.retrieval.items()}
    _show_table("Recall of the true picture, %", [*depths, "Median rank"], {"Chance": chance, **recalls})
    gains = {name: [*map(_percent, r.gains)] for name, r in result.retrieval.items() if name != BASELINE}
    _show_table(f"Points above {BASELINE.lower()}", depths, gains)


def _show_consistency(result: Evaluation) -> None:
    saliency = {name: [*map(_percent, row.saliency)] for name, row in result.consistency.items()}
    _show_table("Saliency recall, % of stories", [f"@{depth}" for depth in SALIENCY_DEPTHS], saliency)
    consistency = {
        name: [_percent(row.likeness), _percent(row.same_album), _percent(row.repeats)]
        for name, row in result.consistency.items()
    }
    _show_table("Neighbouring frames, %", ["Likeness", "Same album", "Repeats"], consistency)
    captioned = counted(sum(map(bool, result.pool.captions)), "picture")
    show(f"\nSaliency and likeness are judged by {result.judge}; saliency also by the captions of {captioned}.")


def _show_situations(result: Evaluation) -> None:
    rows = {name: [*map(_percent, r.recalls[:3]), _percent(r.gains[0])] for name, r in result.situations.items()}
    _show_table("Folders and locks, recall in %", [*(f"@{depth}" for depth in DEPTHS[:3]), "Points gained @1"], rows)


def _show_table(title: str, headings: list[str], rows: dict[str, list[str]]) -> None:
    lines = [[title, *headings], *([name, *cells] for name, cells in rows.items())]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    show("")
    for line in lines:
        show("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def _percent(share: Estimate | None) -> str:
    return "{:.1f} [{:.1f}, {:.1f}]".format(*(100 * number for number in share)) if share else "-"


def _rank(rank: Estimate) -> str:
    return "{} [{}, {}]".format(*(f">{SOURCE_DEPTH}" if math.isinf(number) else f"{number:g}" for number in rank))
