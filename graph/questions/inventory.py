"""Lists what the store holds: counts, sources and benchmarks."""

from typing import Annotated

from pydantic import Field, PrivateAttr

from citewalk.graph import limits
from citewalk.graph.answers.advice import on_outdated
from citewalk.graph.answers.answer import Advice, Answer, Page, Window
from citewalk.graph.answers.options import DEFAULT_LIMIT, About, Limit, Offset
from citewalk.graph.model.nodes import Benchmark, LoadedSource
from citewalk.graph.model.privacy import short_name
from citewalk.graph.model.records import Model, Tally
from citewalk.graph.model.text import slug, words
from citewalk.graph.names.naming import checked
from citewalk.graph.stores.reader import Reader


class Stats(Answer):
    papers: int = Field(examples=[37])
    citations: int = Field(examples=[30])
    benchmarks: int = Field(examples=[3])
    results: int = Field(examples=[23])
    methods: int = Field(examples=[13])
    sources: int = Field(examples=[4])


class SourceItem(Tally):
    name: str
    format: str = Field(examples=["leaderboard-page"])
    file: str | None
    is_outdated: bool = Field(False, description="Whether loading it again would give purposes.")
    _location: str = PrivateAttr("")

    @classmethod
    def of(cls, source: LoadedSource) -> "SourceItem":
        public = source.without_location()
        item = cls(
            name=public.name,
            format=source.format,
            file=public.file,
            is_outdated=source.is_outdated,
            **dict(source.tally),
        )
        item._location = source.name
        return item

    @property
    def location(self) -> str:
        """The name with the file's full path. The path is private, so it is left out of JSON."""
        return self._location


class Sources(Page[SourceItem]):
    """The loaded pages and files, by name. Any that should be loaded again come first."""


class BenchmarkItem(Model):
    id: str = Field(examples=["language-generation-on-synthetic-data-v1-test"])
    name: str = Field(examples=["Language Generation on Synthetic data v1 (test)"])
    task: str
    dataset: str
    results: int
    metrics: list[str]

    @classmethod
    def of(cls, board: Benchmark) -> "BenchmarkItem":
        return cls(**{**dict(board), "metrics": [metric.name for metric in board.metrics]})


class Benchmarks(Page[BenchmarkItem]):
    """Boards, the largest first."""


def stats(graph: Reader) -> Stats:
    """Count the papers, citations, benchmarks, results and methods."""
    return Stats(**graph.counts()._asdict(), advice=list(on_outdated(graph)))


def sources(graph: Reader, *, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0) -> Sources:
    """List what is loaded, and what was skipped."""
    window = Window(limit, offset)
    loaded = sorted(
        graph.every(LoadedSource), key=lambda s: (not s.is_outdated, short_name(s.name), s.id)
    )
    return Sources(
        **window.of(len(loaded)),
        items=[SourceItem.of(s) for s in window.cut(loaded)],
        advice=list(on_outdated(graph)),
    )


def benchmarks(
    graph: Reader,
    q: Annotated[str | None, About("Words of a board's name.", words=True)] = None,
    *,
    task: Annotated[str | None, About("Words of its task.")] = None,
    dataset: Annotated[str | None, About("Words of its dataset.")] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Benchmarks:
    """List the leaderboards, the largest first."""
    window = Window(limit, offset)
    in_text, in_task, in_dataset = (words(checked(f)) if f else [] for f in (q, task, dataset))
    variants = _on_variants(graph, dataset or q or "", in_text if dataset else [], in_task)
    is_plain = not (in_task or in_dataset or variants)
    total, hits = graph.search(
        "benchmark", in_text + in_task + in_dataset, window.end if is_plain else limits.ITEMS
    )
    found = graph.nodes(Benchmark, [hit.id for hit in (window.cut(hits) if is_plain else hits)])
    boards = [found[hit.id] for hit in hits if hit.id in found]
    if not is_plain:
        fitting = {
            board.id: board
            for board in boards
            if set(in_task) <= set(words(board.task))
            and set(in_dataset) <= set(words(board.dataset))
        }
        fitting |= {board.id: board for board in variants}
        boards = sorted(fitting.values(), key=lambda board: (-board.results, board.id))
        total, boards = len(boards), window.cut(boards)
    answer = Benchmarks(**window.of(total), items=[BenchmarkItem.of(board) for board in boards])
    if not total and graph.counts().benchmarks:
        answer.advise([Advice.of("no-match", "No board matches.")])
    elif not total:
        answer.advise([Advice.of("no-boards", "No leaderboard is loaded.")])
    return answer


def _on_variants(
    graph: Reader, dataset: str, in_text: list[str], in_task: list[str]
) -> list[Benchmark]:
    """Find boards that use a variant of the dataset's name, such as "SQuAD1.1" for SQuAD."""
    return [
        board
        for board in graph.pointing_to(Benchmark, "ON_DATASET", [slug(dataset)])
        if set(in_text) <= set(words(board.name)) and set(in_task) <= set(words(board.task))
    ]
