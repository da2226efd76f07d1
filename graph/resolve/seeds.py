"""Runs that differ only in their seed become one result: their mean and sample deviation.

The records stay as the sources gave them, and each run's id resolves to the mean.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import floor, log10
from statistics import mean, stdev
from typing import NamedTuple

from citewalk.graph.model.decisions import ResultDecision
from citewalk.graph.model.measures import is_setting, is_share, leaning
from citewalk.graph.model.nodes import RUNS, setting_key
from citewalk.graph.model.records import ScoreRecord
from citewalk.graph.model.scores import decimals_of, rescaled, unit_of
from citewalk.graph.model.text import fold, method_key
from citewalk.graph.resolve.rows import Row, is_about
from citewalk.graph.vocabulary import any_of

_REPEAT = any_of("repeat-words")
_SEED = re.compile(
    rf"""(?!(?:n|num|number|k|max|best|dry)\ |.*(?:\d|five|ten)\ fold)
    (?:(?:\w+\ ){{0,3}}(?:\w*seed|random\ state|fold)|(?:(?:params?|config|cv)\ )?(?:{_REPEAT}))
    (?:\ (?:id|idx|index|no|nr|num|number|value|\d))?""",
    re.VERBOSE,
)
_INDEX = re.compile(rf"(?i)(?:(?:{_REPEAT}|[srf])[ _#-]?)?(-?\d+)(?:\.0)?")
_RUN_NAME = re.compile(any_of("run-name-columns"))
_OUTCOME = re.compile(any_of("run-log-columns"))
_SEED_IN_NAME = re.compile(rf"(?i)(?<![a-z])(?:{_REPEAT})[ _=:#-]{{0,2}}(\d+)(?![\da-z]|\.\d)")
_SERIAL = re.compile(
    r"(?i)(?<![a-z\d])(?:(?:exp|experiment|job)[ _-]?\d+|\d{4}-?\d\d-?\d\d[ _T-]?\d\d[\d:-]{2,6}"
    r"|\d{10}|(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{6,})(?![a-z\d])"
)
_GENERATED = re.compile(r"[a-z]{3,}-[a-z]{3,}-\d+")
"""The names that MLflow and Weights & Biases give to runs, such as "brisk-heron-12"."""
_PATH = re.compile(r"\S+\.[a-z]{2,11}|[^\s/]*[a-z][^\s/]*/\S+")
_MOST_DIGITS = 6
_SPREAD = 0.25


class _Run(NamedTuple):
    row: Row
    seed: tuple[str, ...]
    name: str  # The method's name, without a remark such as "seed 3".


def with_seeds_averaged(rows: list[Row], apart: Sequence[ResultDecision]) -> list[Row]:
    """Replace each experiment's runs by their mean, at the position of the first run."""
    runs = [run for row in rows if not row.site_id and (run := _run(row))]
    means: dict[Row, Row | None] = {}
    for name, group in _experiments(runs):
        for decision in apart:
            first = next((run.row for run in group if run.row.holds(decision.first)), None)
            group[:] = (
                run
                for run in group
                if not first or run.row is first or not is_about(decision, first, run.row)
            )
        if len(group) > 1:
            means |= {run.row: None for run in group} | {group[0].row: _mean_row(name, group)}
    return [kept_row for row in rows if (kept_row := means.get(row, row))]


def _run(row: Row) -> _Run | None:
    """Read a row's seed. In papers "run 1" and "run 2" are often systems, so only "seed" counts."""
    stated = {score.name: score.raw for score in row.scores.values()} | row.config
    seed = tuple(
        index[1]
        for name, value in sorted(stated.items())
        if _is_seed(name) and (index := _INDEX.fullmatch(str(value)))
    )
    names = [row.method or "", *(str(v) for key, v in row.config.items() if _is_run_name(key))]
    marks = [mark for name in names for mark in _SEED_IN_NAME.finditer(name)]
    if not seed and not marks:
        return None
    name = _tidied(_SEED_IN_NAME.sub("", names[0])) if _SEED_IN_NAME.search(names[0]) else names[0]
    if not seed and (row.paper or not name) and not any("seed" in m[0].lower() for m in marks):
        return None
    return _Run(row, seed or tuple(mark[1] for mark in marks), name)


def _experiments(runs: list[_Run]) -> Iterator[tuple[str, list[_Run]]]:
    """The runs of each experiment, with its method's name.

    Equal names group first, so that "GPT-2" with seed 2 stays with the other runs of GPT-2.
    """
    lone = []
    for alike in _grouped(runs, lambda run: (method_key(run.name), _setup(run))):
        # Files with different seeds are one experiment. Files that repeat seeds are separate ones.
        files = [alike] if _are_distinct(alike) else _grouped(alike, lambda r: min(r.row.sources))
        for group in (group for of_file in files for group in _parted(of_file)):
            if len({run.seed for run in group}) > 1:
                yield group[0].name, group
            elif len(files) == len(alike):
                lone += group
    for alike in _grouped(lone, lambda run: (min(run.row.sources), _setup(run))):
        if _have_generated_names(alike):
            yield "", alike
            continue
        for group in _grouped(alike, lambda run: method_key(_without_seed(run.name, run))):
            if _are_distinct(group):
                yield _without_seed(group[0].name, group[0]), group


def _setup(run: _Run) -> Hashable:
    """What runs of one experiment have in common, apart from their method's name."""
    row = run.row
    settings = frozenset(
        setting_key(name, _shared_part(str(value), run))
        for name, value in row.config.items()
        if value is not None and not _is_incidental(name)
        if not (_is_seed(name) and _INDEX.fullmatch(str(value)))
    )
    units = frozenset((key, unit) for key, s in row.scores.items() if (unit := unit_of(s.raw)))
    return row.paper, row.origin, settings, units


def _shared_part(setting: str, run: _Run) -> str:
    """Remove the seed from a setting, such as a command line or the path of a checkpoint."""
    text = _SEED_IN_NAME.sub("", setting)
    return _without_seed(re.sub(r"\.[a-z]+$", "", text), run) if _PATH.fullmatch(text) else text


def _parted(runs: list[_Run]) -> list[list[_Run]]:
    """Split runs into experiments by a setting that is normally ignored.

    Examples are the run names "base-s0", "base-s1", "aug-s0" and "aug-s1", or a checkpoint's epoch.
    """
    is_repeated = not _are_distinct(runs)
    for name in sorted({name for run in runs for name in run.row.config if _is_incidental(name)}):
        parts = _grouped(runs, partial(_value_of, name))
        if is_repeated:
            is_telling = len(parts) < len(runs) and all(map(_are_distinct, parts))
        else:
            is_telling = _is_run_name(name) and min(map(len, parts)) > 1
        if is_telling and len(parts) > 1:
            return parts
    return [runs]


def _value_of(name: str, run: _Run) -> str:
    text = str(run.row.config.get(name, ""))
    return _without_seed(_SEED_IN_NAME.sub("", text), run) if _is_run_name(name) else text


def _have_generated_names(runs: list[_Run]) -> bool:
    """Generated names seldom share words, unlike a family: "vit-base-16", "vit-large-16"."""
    if len(runs) < 3 or not all(_GENERATED.fullmatch(run.name) for run in runs):
        return False
    parts = zip(*(run.name.split("-") for run in runs), strict=True)
    return _are_distinct(runs) and all(4 * len(set(words)) > 3 * len(runs) for words in parts)


def _without_seed(text: str, run: _Run) -> str:
    """Remove the seed (3 in "gcn-s3" or "gcn_3") and any timestamp or hash from a name."""
    for seed in run.seed:
        text = re.sub(rf"(?i)(?<![a-z\d.])[srf]?0*{seed}(?![a-z\d.])(?!.*\b{seed}\b)", "", text)
    return _tidied(_SERIAL.sub("", text))


def _tidied(name: str) -> str:
    name = re.sub(r"[(\[][ ,;]*[)\]]|[ ,;]+(?=[)\]])|(?<=[(\[])[ ,;]+", "", name)
    return re.sub(r"([ _/-])[ _/-]+", r"\1", name).strip(" _-/,:#")


def _mean_row(name: str, runs: list[_Run]) -> Row:
    first, *_ = rows = [run.row for run in runs]
    shared = {
        key: value
        for key, value in first.config.items()
        if all(row.config.get(key) == value for row in rows)
    }
    # Keep the stem of run names such as "base-s0", since it identifies the experiment.
    for key in filter(_is_run_name, sorted(first.config.keys() - shared.keys())):
        stem, *others = {_value_of(key, run) for run in runs}
        shared |= {key: stem} if stem and not others else {}
    scores = defaultdict(list)
    for row in rows:
        for key, score in row.scores.items():
            if not _is_seed(score.name):
                scores[key].append(score)
    return replace(
        first,
        method=name or (first.method and f"{first.method} and {len(rows) - 1} more"),
        config=shared | {RUNS: len(rows)},
        scores={key: _mean_score(listed, len(rows)) for key, listed in scores.items()},
        records=[record for row in rows for record in row.records],
        sources={source for row in rows for source in row.sources},
        parts={part: records for row in rows for part, records in row.parts.items()},
        content=None,
    )


def _mean_score(scores: list[ScoreRecord], runs: int) -> ScoreRecord:
    """Write the mean with the runs' decimals, or with more if the deviation needs them.

    The value is the number as it is written, so that an exported table loads back the same.
    """
    numbered = _on_one_scale(scores)
    values = [value for value, _ in numbered]
    if not values or (is_setting(scores[0].name) and len(set(values)) == 1):
        return scores[0]
    # A failed run has no number, so the cell says how many runs were averaged.
    remark = f" (n={len(values)})" if len(values) < runs else ""
    unit = "%" if all("%" in raw for _, raw in numbered) else ""
    unit = f" {found}" if (found := unit_of(numbered[0][1])) else unit
    middle, spread = mean(values), stdev(values) if values[1:] else 0.0
    decimals = max(decimals_of(raw, value) for value, raw in numbered)
    decimals = min(decimals, max(0, _MOST_DIGITS - 1 - floor(log10(abs(middle) or 1))))
    if spread:
        decimals = max(decimals, -floor(log10(spread)), 1 if spread < 10 else 0)
    decimals = min(decimals, 15)
    text = f"{middle:.{decimals}f}"
    deviation = f" ± {spread:.{decimals}f}{unit}" if values[1:] else ""
    written = f"{text}{unit}{deviation}{remark}"
    return scores[0].model_copy(update={"raw": written, "value": float(text) + 0.0})


def _on_one_scale(scores: list[ScoreRecord]) -> list[tuple[float, str]]:
    """Each run's value and text on one scale: 0.761 beside 76.9 becomes 76.1.

    Only a value that lands near the others is converted, so a failed run's 0.3 stays as it is.
    """
    numbered = [(score.value, score.raw) for score in scores if score.value is not None]
    percentages = [value for value, _ in numbered if 1 < value <= 100]
    if not percentages or not is_share(scores[0].name):
        return numbered
    usual = mean(percentages)
    return [
        rescaled(raw, value, 2)
        if value <= 1 and "%" not in raw and abs(100 * value - usual) < _SPREAD * usual
        else (value, raw)
        for value, raw in numbered
    ]


def _grouped(runs: Iterable[_Run], key: Callable[[_Run], Hashable]) -> list[list[_Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[key(run)].append(run)
    return list(groups.values())


def _are_distinct(runs: list[_Run]) -> bool:
    return len({run.seed for run in runs}) == len(runs)


@lru_cache(maxsize=10_000)
def _is_seed(name: str) -> bool:
    """Whether a column holds the seed. "Accuracy (10-fold)" and "Best F1 seed" hold scores."""
    return bool(_SEED.fullmatch(fold(name))) and (is_setting(name) or not leaning(name))


@lru_cache(maxsize=10_000)
def _is_run_name(name: str) -> bool:
    return bool(_RUN_NAME.fullmatch(fold(name)))


@lru_cache(maxsize=10_000)
def _is_incidental(name: str) -> bool:
    return _is_run_name(name) or bool(_OUTCOME.fullmatch(fold(name)))
