"""The Python face, on which the other two are built. One method for each command."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from citewalk.api.exports import saving
from citewalk.api.progress import Progress
from citewalk.api.settings import Settings
from citewalk.api.stores import Stores
from citewalk.graph import limits
from citewalk.graph.questions import (
    citing,
    impact,
    influential,
    inventory,
    leaderboard,
    lineage,
    matches,
    methods,
    origins,
    papers,
    paths,
    search,
    similar,
)
from citewalk.graph.questions.answers import DEFAULT_LIMIT, SHORT_LIMIT, Window
from citewalk.graph.questions.extract import Extract, extract
from citewalk.graph.stores.reader import Reader

if TYPE_CHECKING:
    import networkx

    from citewalk.api.changes import Changed
    from citewalk.graph.stores.neo4j.sync import Synced

DEFAULT_BUDGET = 300

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")
_Path = str | os.PathLike[str]


class Citewalk:
    """A citation graph. Get one from `citewalk.open`.

    Each question reads one committed state of the store and returns a pydantic model that dumps
    to the HTTP body. Failures are subclasses of `CitewalkError`. Threads may share an instance.

    Loaders and writers are imported on first use, so that a single question starts quickly.
    """

    def __init__(self, settings: Settings, progress: Progress | None = None) -> None:
        self._settings = settings
        self._progress = progress or Progress()
        self._stores = Stores(settings, self._progress)

    def __enter__(self) -> "Citewalk":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of any connection to Neo4j. A store's file is open only during a call."""
        self._stores.close()

    # Writing

    def load(
        self,
        *paths: _Path,
        format: str | None = None,
        strict: bool = False,
        complete: bool = False,
        cited_by: str | None = None,
        cites: str | None = None,
    ) -> "Changed":
        """Load files, folders and URLs, all or none. A source loaded again is replaced."""
        from citewalk.api import loading
        from citewalk.loaders.reading import Options

        options = Options(format, strict, complete, cited_by, cites)
        names = [os.fspath(path) for path in paths]
        return self._stores.after(
            loading.load(self._settings.store, names, options, self._progress)
        )

    def unload(self, *sources: _Path) -> "Changed":
        """Remove all that these sources said. Name each by its name, its file or its folder."""
        from citewalk.api import loading

        names = [os.fspath(source) for source in sources]
        return self._stores.after(loading.unload(self._settings.store, names, self._progress))

    def fetch(
        self,
        *papers: str,
        benchmark: str | None = None,
        service: str | None = None,
        depth: int = 1,
        budget: int = DEFAULT_BUDGET,
        refresh: bool = False,
    ) -> "Changed":
        """Get papers' details, references and citers, or the references of a board's papers."""
        from citewalk.api.fetching.fetch import Request, fetch

        request = Request(papers, benchmark, service, depth, budget, refresh)
        return self._stores.after(fetch(self._settings, request, self._progress))

    def same(self, first: str, second: str, *, undo: bool = False) -> "Changed":
        """Declare two papers, or two `benchmark:…`, the same. It overrides every rule."""
        from citewalk.api import deciding

        return self._stores.after(
            deciding.decide(self._settings.store, first, second, same=True, undo=undo)
        )

    def different(self, first: str, second: str, *, undo: bool = False) -> "Changed":
        """Declare two papers different, which parts a merge or rejects a guess."""
        from citewalk.api import deciding

        return self._stores.after(
            deciding.decide(self._settings.store, first, second, same=False, undo=undo)
        )

    def direction(self, benchmark: str, metric: str, better: str | None) -> "Changed":
        """Set whether "higher" or "lower" is better for a board's metric. None takes it back."""
        from citewalk.api import deciding

        return self._stores.after(
            deciding.direction(self._settings.store, benchmark, metric, better)
        )

    def rebuild(self) -> "Changed":
        """Derive the graph and its indexes again from the records, which mends a damaged index."""
        from citewalk.api import loading

        return self._stores.after(loading.rebuild(self._settings.store, self._progress))

    def sync(self, *, force: bool = False) -> "Synced":
        """Bring Neo4j up to date. `force` writes everything, even over another store's graph."""
        return self._stores.sync(force=force)

    # Asking

    def stats(self) -> inventory.Stats:
        """How much the store holds."""
        return self._ask(inventory.stats)

    def sources(self, *, limit: int = DEFAULT_LIMIT, offset: int = 0) -> inventory.Sources:
        """The loaded pages and files, with what was skipped in each."""
        return self._ask(inventory.sources, Window(limit, offset))

    def search(
        self,
        q: str,
        *,
        kind: str | None = None,
        prefix: bool = False,
        limit: int = DEFAULT_LIMIT,
        offset: int = 0,
    ) -> search.Search:
        """Papers, boards, methods and datasets whose name holds all the words."""
        return self._ask(search.search, q, kind, prefix, Window(limit, offset))

    def paper(self, paper: str) -> papers.PaperAnswer:
        """A paper's details, ids and sources."""
        return self._ask(papers.paper, paper)

    def method(
        self, method: str, *, limit: int = DEFAULT_LIMIT, offset: int = 0
    ) -> methods.MethodAnswer:
        """A method's origin, what it builds on, and the results that use it."""
        return self._ask(methods.method, method, Window(limit, offset))

    def citers(
        self, paper: str, *, limit: int = DEFAULT_LIMIT, offset: int = 0
    ) -> papers.Neighbours:
        """The papers that cite a paper, the most cited first."""
        return self._ask(papers.neighbours, paper, "citers", Window(limit, offset))

    def references(
        self, paper: str, *, limit: int = DEFAULT_LIMIT, offset: int = 0
    ) -> papers.Neighbours:
        """The papers that a paper cites, the most cited first."""
        return self._ask(papers.neighbours, paper, "references", Window(limit, offset))

    def results_citing(
        self,
        paper: str,
        *,
        depth: int = 1,
        via: str | Sequence[str] = "reporting,origin",
        inferred: bool = True,
        task: str | None = None,
        limit: int = DEFAULT_LIMIT,
        offset: int = 0,
    ) -> citing.CitingResults:
        """The results whose reporting or origin paper cites a paper, within `depth` citations."""
        return self._ask(
            citing.results_citing,
            paper,
            depth=depth,
            via=via,
            guesses=inferred,
            task=task,
            window=Window(limit, offset),
        )

    def benchmarks(
        self,
        q: str | None = None,
        *,
        task: str | None = None,
        dataset: str | None = None,
        limit: int = DEFAULT_LIMIT,
        offset: int = 0,
    ) -> inventory.Benchmarks:
        """The leaderboards, the largest first."""
        return self._ask(inventory.benchmarks, q, task, dataset, Window(limit, offset))

    def leaderboard(
        self,
        benchmark: str,
        *,
        metric: str | None = None,
        where: str | Sequence[str] = (),
        limit: int = DEFAULT_LIMIT,
        offset: int = 0,
    ) -> leaderboard.Leaderboard:
        """A board's results, ranked on one metric. `where` takes filters such as "Params=2.7B"."""
        filters = [where] if isinstance(where, str) else where
        return self._ask(leaderboard.leaderboard, benchmark, metric, filters, Window(limit, offset))

    def origins(
        self,
        benchmark: str,
        *,
        metric: str | None = None,
        inferred: bool = True,
        limit: int = DEFAULT_LIMIT,
        offset: int = 0,
    ) -> origins.Origins:
        """The papers that feed a board: its methods' origins, their components, its reporters."""
        return self._ask(origins.origins, benchmark, metric, inferred, Window(limit, offset))

    def path(
        self,
        start: str,
        goal: str,
        *,
        k: int = 3,
        max_depth: int | None = None,
        undirected: bool = False,
        inferred: bool = True,
    ) -> paths.Paths:
        """The k shortest paths to a paper from a paper, `method:…`, `result:…` or `benchmark:…`."""
        return self._ask(
            paths.path,
            start,
            goal,
            k=k,
            max_depth=max_depth,
            undirected=undirected,
            guesses=inferred,
        )

    def lineage(
        self,
        benchmark: str,
        *,
        metric: str | None = None,
        limit: int = SHORT_LIMIT,
        offset: int = 0,
    ) -> lineage.Lineage:
        """A board's records, the main path through its papers, and their shared ancestors."""
        return self._ask(lineage.lineage, benchmark, metric, Window(limit, offset))

    def impact(
        self,
        paper: str,
        *,
        depth: int = 1,
        inferred: bool = True,
        limit: int = DEFAULT_LIMIT,
        offset: int = 0,
    ) -> impact.Impact:
        """The boards on which results cite a paper or use its method."""
        return self._ask(impact.impact, paper, depth, inferred, Window(limit, offset))

    def similar(self, *papers: str, limit: int = SHORT_LIMIT, offset: int = 0) -> similar.Similar:
        """Papers like these, each with its reason, and the group's prior and later works."""
        return self._ask(similar.similar, papers, Window(limit, offset))

    def influential(
        self,
        *,
        benchmark: str | None = None,
        task: str | None = None,
        year: int | None = None,
        since: int | None = None,
        until: int | None = None,
        limit: int = SHORT_LIMIT,
        offset: int = 0,
    ) -> influential.Influential:
        """Papers by PageRank, over the whole graph or around a board or task."""
        return self._ask(
            influential.influential,
            benchmark=benchmark,
            task=task,
            since=year or since,
            until=year or until,
            window=Window(limit, offset),
        )

    def matches(self, *, limit: int = DEFAULT_LIMIT, offset: int = 0) -> matches.Matches:
        """The guesses and the suggested merges that wait for `same` or `different`."""
        return self._ask(matches.matches, Window(limit, offset))

    # Exporting

    def export(
        self,
        output: _Path | None = None,
        *,
        format: str | None = None,
        paper: str | None = None,
        benchmark: str | None = None,
        depth: int = 1,
    ) -> str | None:
        """Write graphml, bibtex or tables to `output`. Without one, return the text."""
        place = Path(output) if output else None
        name = saving.export_format(format, place)
        return saving.export(self._extract(paper, benchmark, depth), name, place)

    def to_networkx(
        self, *, paper: str | None = None, benchmark: str | None = None, depth: int = 1
    ) -> "networkx.DiGraph[str]":
        """Papers go by their id, other nodes by `kind:id`. Nodes have a `kind`, edges a `type`."""
        from citewalk.api.exports.network import to_networkx

        return to_networkx(self._extract(paper, benchmark, depth))

    def _extract(self, paper: str | None, benchmark: str | None, depth: int) -> Extract:
        return self._stores.ask(
            lambda graph: extract(graph, paper, benchmark, depth), limits.EXPORT_SECONDS
        )

    def _ask(
        self,
        question: Callable[Concatenate[Reader, _Arguments], _Answer],
        /,
        *arguments: _Arguments.args,
        **options: _Arguments.kwargs,
    ) -> _Answer:
        return self._stores.ask(lambda graph: question(graph, *arguments, **options))
