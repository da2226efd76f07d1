"""Seeded tables of any size, shaped like the literature of machine learning.

Each paper has one spelling of its id throughout, so the peers need not normalise anything. One
paper in a hundred is listed again under an id that nothing cites, for citewalk to match by title.
A second table of results repeats a third of the first, under the same ids, for the peers' sake.
"""

import csv
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

CITATIONS_A_PAPER = 10
PAPERS_A_RESULT = 5
MOST_RESULTS = 200_000  # About as many as Papers with Code had.
RESULTS_A_BOARD = 40
TWIN = "CorpusId:"
_WORDS = 50_000
_FILLERS = ("for", "of", "and", "with", "in", "a", "the", "on")
_SYLLABLES = [c + v + e for c in "bcdfghlmnprstvw" for v in "aeiou" for e in ("", "", *"nrstl")]
_METRICS = ("Accuracy", "F1", "Error Rate", "BLEU", "mAP", "Perplexity")

_RESULTS = "id,task,dataset,metric,value,method,paper,origin"
_AT_ONCE = 500_000

Numbers = NDArray[np.int64]


def generate(folder: Path, size: int, seed: int = 1) -> None:
    """Papers are numbered from the oldest to the newest, and written in no order."""
    chance = np.random.default_rng(seed)
    years = (1995 + 31 * np.linspace(0, 1, size, endpoint=False) ** 0.3).astype(int).tolist()
    ids = [_spelling(n, years[n], draw) for n, draw in enumerate(chance.random(size).tolist())]
    words, order = _vocabulary(chance), chance.permutation(size)
    folder.mkdir(parents=True, exist_ok=True)
    spelled, dated = pl.Series(ids), pl.Series(years)
    _write_frames(
        folder / "papers.csv",
        (_papers(chance, words, some, spelled[some], dated[some]) for some in _parts(order)),
    )
    citing, cited = _citations(chance, size)
    _write_frames(
        folder / "citations.csv",
        (
            pl.DataFrame({"citing": spelled[citing[some]], "cited": spelled[cited[some]]})
            for some in _parts(np.argsort(chance.permutation(size)[citing], kind="stable"))
        ),
    )
    results = list(_results(chance, ids, words))
    _write(folder / "results.csv", results)
    _write(folder / "results-again.csv", (row for row in results if row[0] % 3 == 0))


def _parts(numbers: Numbers) -> list[Numbers]:
    return np.split(numbers, range(_AT_ONCE, len(numbers), _AT_ONCE))


def _write_frames(path: Path, frames: Iterable[pl.DataFrame]) -> None:
    with path.open("wb") as file:
        for number, frame in enumerate(frames):
            frame.write_csv(file, include_header=not number)


def _write(path: Path, results: Iterable[Iterable[object]]) -> None:
    with path.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(_RESULTS.split(","))
        table.writerows(results)


def _papers(
    chance: np.random.Generator,
    words: list[str],
    numbers: Numbers,
    ids: pl.Series,
    years: pl.Series,
) -> pl.DataFrame:
    """One paper in ten has an abstract, of 150 words."""
    size, known = len(numbers), np.array(words, object)
    abstracts = np.full(size, None, object)
    said = known[_zipf(chance, len(words), 150 * len(abstracts[::10]), offset=5)].reshape(-1, 150)
    abstracts[::10] = [f"{' '.join(row[:70])}, {' '.join(row[70:])}.".capitalize() for row in said]
    venues = np.array([f"Journal of {word.capitalize()}" for word in words[:2_000]], object)
    papers = pl.DataFrame(
        {
            "id": ids,
            "title": list(_titles(chance, words, numbers.tolist())),
            "year": years,
            "authors": list(_bylines(chance, words, size)),
            "venue": venues[_zipf(chance, len(venues), size)].tolist(),
            "abstract": abstracts.tolist(),
        }
    )
    is_twin = numbers % 100 == 0
    twins = papers.filter(is_twin).with_columns(
        id=TWIN + pl.Series(numbers[is_twin]).cast(str), title=pl.col("title").str.to_lowercase()
    )
    return pl.concat([papers, twins])


def _bylines(chance: np.random.Generator, words: list[str], size: int) -> Iterator[str]:
    """Four authors on average. One name in twenty has an accent, and one in ten an initial."""
    bounds = np.cumsum([0, *chance.integers(1, 8, size)]).tolist()
    plain = [word.capitalize() for word in words]
    given = [f"{name} {name[0]}." if n % 10 == 9 else name for n, name in enumerate(plain[-5_000:])]
    family = [f"{name}é" if n % 20 == 19 else name for n, name in enumerate(plain[::-1])]
    names = np.array([f"{name} " for name in given], object)[_zipf(chance, 5_000, bounds[-1])]
    names += np.array(family, object)[_zipf(chance, len(family), bounds[-1], offset=20)]
    return ("; ".join(names[start:end]) for start, end in pairwise(bounds))


def _spelling(number: int, year: int, draw: float) -> str:
    if draw < 0.45 and year >= 2015:
        arxiv = f"{year % 100}{number % 12 + 1:02}.{number // 12 % 100_000:05}"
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


def _titles(chance: np.random.Generator, words: list[str], numbers: list[int]) -> Iterator[str]:
    """The commonest word stands in a sixth of the titles, as "learning" does in the real ones."""
    bounds = np.cumsum([0, *chance.integers(6, 13, len(numbers))]).tolist()
    known = np.array([word.capitalize() for word in words], object)
    said = known[_zipf(chance, len(words), bounds[-1], offset=5)]
    # At most every third word is a filler. With more, citewalk would merge different titles.
    is_filler = (np.arange(len(said)) % 3 == 1) & (chance.random(len(said)) < 0.5)
    said[is_filler] = chance.choice(_FILLERS, int(is_filler.sum()))
    for number, (start, end) in zip(numbers, pairwise(bounds), strict=True):
        title = " ".join(said[start:end])
        if number % 7 == 0:  # A comma makes the CSV quote the title.
            title = title.replace(" ", ", ", 1)
        yield f"{_method(words, number)}: {title}" if number % 8 == 0 else title


def _method(words: list[str], paper: int) -> str:
    return words[paper % len(words)][:5].upper() + words[paper // len(words)].capitalize()


def _citations(chance: np.random.Generator, size: int) -> tuple[Numbers, Numbers]:
    """A paper cites earlier ones by their heavy-tailed appeal. A tenth of all cite the hub.

    One citation in 500 is returned, which ties a large part of the papers into a strong component.
    """
    lengths = chance.lognormal(0, 0.9, size)
    citing = chance.choice(size, int(size * CITATIONS_A_PAPER * 0.99), p=lengths / lengths.sum())
    appeal = np.cumsum(np.minimum(chance.pareto(1.3, size), size / 100))
    cited = np.searchsorted(appeal, chance.random(len(citing)) * appeal[citing])
    hub = size // 2
    fans = chance.choice(np.arange(hub + 1, size), size // 10, replace=False)
    mutual = chance.choice(len(citing), len(citing) // 500)
    citing, cited = (
        np.concatenate([citing, fans, cited[mutual]]),
        np.concatenate([cited, np.full(len(fans), hub), citing[mutual]]),
    )
    pairs = np.sort((citing * size + cited)[citing != cited])
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return pairs // size, pairs % size


def _results(
    chance: np.random.Generator, ids: list[str], words: list[str]
) -> Iterator[tuple[int, *tuple[object, ...]]]:
    """A paper reports its own method or an earlier paper's. Half of the methods state an origin.

    A board has one to three metrics.
    """
    size = min(len(ids) // PAPERS_A_RESULT, MOST_RESULTS)
    boards = np.sort(_zipf(chance, max(size // RESULTS_A_BOARD, 2), size, offset=50))
    reporters = np.sort(chance.choice(np.arange(len(ids) // 3, len(ids)), size // 3, replace=False))
    places = chance.integers(0, len(reporters), size)
    earlier = (places * chance.random(size) ** 2).astype(int)
    origins = reporters[np.where(chance.random(size) < 0.6, places, earlier)]
    values = chance.uniform(1, 99, (size, 3)).round(2)
    columns = (column.tolist() for column in (boards, reporters[places], origins, values))
    for number, (board, paper, origin, scores) in enumerate(zip(*columns, strict=True)):
        for place, value in enumerate(scores[: 1 + board % 3]):
            yield (
                number,
                f"{words[board % 400]} {words[board % 400 + 400]}".title(),
                f"{words[1_000 + board % 40_000].upper()}-{board}",
                _METRICS[(board + place) % len(_METRICS)],
                value,
                _method(words, origin),
                ids[paper],
                ids[origin] if origin % 2 else "",
            )
