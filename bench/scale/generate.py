"""Seeded tables of any size, shaped like the literature of machine learning.

Each paper has one spelling of its id throughout, so the peers need not normalise anything. One
paper in a hundred is listed again under an id that nothing cites, for citewalk to match by title.
"""

import csv
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

CITATIONS_A_PAPER = 10
PAPERS_A_RESULT = 5
RESULTS_A_BOARD = 40
TWIN = "CorpusId:"
_WORDS = 50_000
_FILLERS = ("for", "of", "and", "with", "in", "a", "the", "on")
_SYLLABLES = [c + v + e for c in "bcdfghlmnprstvw" for v in "aeiou" for e in ("", "", *"nrstl")]
_METRICS = ("Accuracy", "F1", "Error Rate", "BLEU", "mAP", "Perplexity")

Numbers = NDArray[np.int64]


def generate(folder: Path, size: int, seed: int = 1) -> None:
    """Papers are numbered from the oldest to the newest."""
    chance = np.random.default_rng(seed)
    years = (1995 + 31 * np.linspace(0, 1, size, endpoint=False) ** 0.3).astype(int).tolist()
    ids = [_spelling(n, years[n], draw) for n, draw in enumerate(chance.random(size).tolist())]
    words = _vocabulary(chance)
    titles = list(_titles(chance, words, size))
    papers = list(zip(ids, titles, years, strict=True))
    papers += [(f"{TWIN}{n}", titles[n].lower(), years[n]) for n in range(0, size, 100)]
    citing, cited = _citations(chance, size)
    folder.mkdir(parents=True, exist_ok=True)
    _write(folder / "papers.csv", "id,title,year", papers)
    spelled = np.array(ids, object)
    _write(
        folder / "citations.csv", "citing,cited", zip(spelled[citing], spelled[cited], strict=True)
    )
    _write(
        folder / "results.csv",
        "task,dataset,metric,value,method,paper,origin",
        _results(chance, ids, words),
    )


def _write(path: Path, header: str, rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(header.split(","))
        table.writerows(rows)


def _spelling(number: int, year: int, draw: float) -> str:
    if draw < 0.45 and year >= 2015:
        arxiv = f"{year % 100}{number % 12 + 1:02}.{number // 12:05}"
        return f"https://arxiv.org/abs/{arxiv}v2" if draw < 0.05 else arxiv
    if draw < 0.75:
        return f"10.{1000 + number % 500}/J.{year}.{number}"
    if draw < 0.9:
        return f"W{2_000_000_000 + number}"
    return f"{number * 0x9E3779B97F4A7C15F39CC0605CEDC8341082276B % 16**40:040x}"


def _zipf(chance: np.random.Generator, choices: int, size: int, *, offset: int = 1) -> Numbers:
    weights = 1 / (offset + np.arange(choices))
    return chance.choice(choices, size, p=weights / weights.sum())


def _vocabulary(chance: np.random.Generator) -> list[str]:
    picks = chance.choice(_SYLLABLES, (2 * _WORDS, 3))
    lengths = chance.integers(2, 4, len(picks))
    words = ("".join(parts[:length]) for parts, length in zip(picks, lengths, strict=True))
    return list(dict.fromkeys(words))[:_WORDS]


def _titles(chance: np.random.Generator, words: list[str], size: int) -> Iterator[str]:
    """The commonest word stands in a sixth of the titles, as "learning" does in the real ones."""
    bounds = np.cumsum([0, *chance.integers(6, 13, size)]).tolist()
    known = np.array([word.capitalize() for word in words], object)
    said = known[_zipf(chance, len(words), bounds[-1], offset=5)]
    # Only every third word, or two titles of little else would be one paper to citewalk.
    is_filler = (np.arange(len(said)) % 3 == 1) & (chance.random(len(said)) < 0.5)
    said[is_filler] = chance.choice(_FILLERS, int(is_filler.sum()))
    for number, (start, end) in enumerate(pairwise(bounds)):
        title = " ".join(said[start:end])
        yield f"{_method(words, number)}: {title}" if number % 8 == 0 else title


def _method(words: list[str], paper: int) -> str:
    return words[paper % len(words)][:5].upper() + words[paper // len(words)].capitalize()


def _citations(chance: np.random.Generator, size: int) -> tuple[Numbers, Numbers]:
    """A paper cites earlier ones by their heavy-tailed appeal. A tenth of all cite the hub."""
    lengths = chance.lognormal(0, 0.9, size)
    citing = chance.choice(size, int(size * CITATIONS_A_PAPER * 0.99), p=lengths / lengths.sum())
    appeal = np.cumsum(np.minimum(chance.pareto(1.3, size), size / 100))
    cited = np.searchsorted(appeal, chance.random(len(citing)) * appeal[citing])
    hub = size // 2
    fans = chance.choice(np.arange(hub + 1, size), size // 10, replace=False)
    mutual = chance.choice(len(citing), max(size // 2_000, 3))
    citing, cited = (
        np.concatenate([citing, fans, cited[mutual]]),
        np.concatenate([cited, np.full(len(fans), hub), citing[mutual]]),
    )
    pairs = np.unique((citing * size + cited)[citing != cited])
    return pairs // size, pairs % size


def _results(
    chance: np.random.Generator, ids: list[str], words: list[str]
) -> Iterator[tuple[object, ...]]:
    """A paper reports its own method or an earlier paper's. Half of the methods state an origin."""
    size = len(ids) // PAPERS_A_RESULT
    boards = np.sort(_zipf(chance, max(size // RESULTS_A_BOARD, 2), size, offset=50))
    reporters = np.sort(chance.choice(np.arange(len(ids) // 3, len(ids)), size // 3, replace=False))
    places = chance.integers(0, len(reporters), size)
    earlier = (places * chance.random(size) ** 2).astype(int)
    origins = reporters[np.where(chance.random(size) < 0.6, places, earlier)]
    values = chance.uniform(1, 99, size).round(2)
    columns = (column.tolist() for column in (boards, reporters[places], origins, values))
    for board, paper, origin, value in zip(*columns, strict=True):
        yield (
            f"{words[board % 400]} {words[board % 400 + 400]}".title(),
            f"{words[board + 1_000].upper()}-{board}",
            _METRICS[board % len(_METRICS)],
            value,
            _method(words, origin),
            ids[paper],
            ids[origin] if origin % 2 else "",
        )
