"""The Python API, on which the other interfaces are built. It inherits its questions."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from citewalk.api.catalogue import Questions
from citewalk.api.changes import Changed, Copied, Synced, Verified, Watched
from citewalk.api.present.exports import formats
from citewalk.api.present.terminal import AnyAnswer
from citewalk.api.settings import Settings
from citewalk.api.stores import Outcome, Snapshot, Stores
from citewalk.graph import limits
from citewalk.graph.answers.answer import Advice
from citewalk.graph.answers.options import (
    DEFAULT_LIMIT,
    SHORT_LIMIT,
    About,
    Limit,
    Offset,
    chosen,
    several,
)
from citewalk.graph.errors import CitewalkError, InvalidInputError, NoStoreError
from citewalk.graph.garbage import collected_rarely
from citewalk.graph.model.nodes import LoadedSource
from citewalk.graph.model.protocols import PROTOCOLS
from citewalk.graph.model.text import clean
from citewalk.graph.progress import Progress
from citewalk.graph.questions.extract import Extract, extract
from citewalk.graph.questions.news.news import News, OnlyKind
from citewalk.graph.questions.review.review import AsOf, Boards, Review, Suggestions, review_draft
from citewalk.graph.stores.reader import Reader

if TYPE_CHECKING:
    import networkx

    from citewalk.api.drafts import Draft

_USUAL_BUDGET = 300
_Path = str | os.PathLike[str]
_Subject = Annotated[str, About("A paper, benchmark:NAME, result:ID or metric:BOARD/NAME.")]
_Encoding = Annotated[str | None, About("The encoding, if not UTF-8: latin-1, cp1252, utf-16…")]
_Undo = Annotated[bool, About("Undo this decision.")]


class Citewalk(Questions):
    """A citation graph. Get one from `citewalk.open`.

    Each question reads one committed state of the store and returns a pydantic model that dumps
    to the HTTP body. Failures are subclasses of `CitewalkError`. Threads may share an instance.

    Loaders and writers are imported on first use, so that a single question starts quickly.
    """

    def __init__(self, settings: Settings, progress: Progress | None = None) -> None:
        self._settings = settings
        self._stores = Stores(settings, progress or Progress())

    def __enter__(self) -> "Citewalk":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close any connection to Neo4j. The SQLite file is open only during a call."""
        self._stores.close()

    def review(
        self,
        paper: Annotated[
            _Path,
            About("A .tex, .bbl, .bib, PDF, source folder or archive; or a paper in the store."),
        ],
        *,
        as_of: AsOf = None,
        benchmark: Boards = (),
        limit: Suggestions = SHORT_LIMIT,
        encoding: _Encoding = None,
        ask: Annotated[
            bool, About("Send the ids or titles of unknown references to Semantic Scholar.")
        ] = False,
    ) -> Review:
        """Is this really the best result, whom does it not cite, and are its baselines right?

        A file is read, and not stored.
        """
        from citewalk.api.drafts import is_file_name, read_draft

        if isinstance(paper, str) and not is_file_name(paper):
            return super().review(paper, as_of=as_of, benchmark=benchmark, limit=limit)
        draft = read_draft(Path(paper).expanduser(), encoding=encoding)
        answer = review_read(self, draft, as_of, benchmark, limit)
        if ask:
            from citewalk.api.asking import ask_about

            ask_about(
                answer, draft.manuscript.references, self._settings, self._stores.file.progress
            )
        return answer

    def news(
        self,
        *,
        seen: Annotated[bool, About("List all of it, and then mark it as seen.")] = False,
        kind: OnlyKind = None,
        limit: Limit = DEFAULT_LIMIT,
        offset: Offset = 0,
    ) -> News:
        """What is new on the watched papers, authors, boards and tasks?"""
        is_whole = seen and limit == DEFAULT_LIMIT
        answer = super().news(kind=kind, limit=limits.ITEMS if is_whole else limit, offset=offset)
        if seen:
            self.mark_seen(answer)
        return answer

    # Writing

    def mark_seen(self, answer: News) -> None:
        """Mark all the news that an answer counts as seen, and nothing that was loaded since."""
        from citewalk.api.writing.watching import mark_seen

        with self._stores.syncing():
            mark_seen(self._stores.file, answer)

    def watch(
        self,
        *names: Annotated[
            str,
            About("Papers, authors, boards or tasks. task:NAME settles the kind.", optional=True),
        ],
        undo: Annotated[bool, About("Stop watching them.")] = False,
    ) -> Watched:
        """Watch papers, authors, boards and tasks for news. Without a name, list them."""
        from citewalk.api.writing.watching import watch

        answer = watch(self._stores.file, names, undo)
        return self._stores.after(answer) if names else answer

    def update(
        self, *, budget: Annotated[int | None, About("The most requests to make.")] = None
    ) -> Changed:
        """Ask the services for new citers and results of what is watched."""
        from citewalk.api.writing.fetching.updating import update

        with self._stores.syncing():
            return update(self._stores.file, self._settings, budget)

    def get(
        self,
        address: Annotated[
            str | None, About("Install the store at this URL or path, and get nothing else.")
        ] = None,
        *,
        task: Annotated[
            str | None, About("Get the references only for this task and its subtasks.")
        ] = None,
        references: Annotated[bool, About("Go on to the papers' references.")] = True,
        papers: Annotated[bool, About("Also 576,000 papers with abstracts: 564 MB.")] = False,
        model: Annotated[bool, About("Only the sentence model for search: 23 MB.")] = False,
    ) -> Changed:
        """Get the Papers with Code archive and its papers' references, or a published store."""
        from citewalk.api.writing import getting
        from citewalk.api.writing.installing import install

        store = self._stores.file
        if sum(map(bool, (address, model, task or papers or not references))) > 1:
            raise InvalidInputError("An address and --model each go with no other option.")
        if task is not None and not (references and task.strip()):
            raise InvalidInputError("--task needs a name, and does not go with --no-references.")
        if address:  # Neo4j is left alone, since it may be the publisher's.
            return install(store, os.fspath(address))
        if model:
            return getting.get_model(store)
        with self._stores.syncing():
            loaded = getting.get_archive(store, papers)
        if not references:
            loaded.advise([getting.NEXT])
            return loaded
        with self._stores.syncing():
            return getting.get_references(store, self._settings, task, loaded)

    def load(
        self,
        *paths: Annotated[_Path, About("Files, folders, URLs, or arxiv:ID.")],
        format: Annotated[str | None, About("The format, if it is not detected.")] = None,
        strict: Annotated[bool, About("Refuse a file with a bad record.")] = False,
        complete: Annotated[bool, About("The files hold complete reference lists.")] = False,
        cited_by: Annotated[str | None, About("The files list this paper's references.")] = None,
        cites: Annotated[str | None, About("The files list this paper's citers.")] = None,
        cited_first: Annotated[bool, About("An edge list gives the cited paper first.")] = False,
        citing_first: Annotated[bool, About("An edge list gives the citing paper first.")] = False,
        papers: Annotated[bool, About("Read the papers in a folder: LaTeX, .bbl and PDF.")] = False,
        encoding: _Encoding = None,
        task: Annotated[str | None, About("The task of a table's results.")] = None,
        dataset: Annotated[str | None, About("The dataset of a table's results.")] = None,
        benchmark: Annotated[str | None, About("Put the results on this loaded board.")] = None,
        metric: Annotated[
            str | Sequence[str],
            About("Read only this score column: COLUMN, or COLUMN=NAME to rename it. Repeatable."),
        ] = (),
        method_column: Annotated[str | None, About("The column that names the methods.")] = None,
        sheet: Annotated[
            str | None, About("Only this sheet, table or dataset of the file.")
        ] = None,
        dry_run: Annotated[bool, About("Say how the files are read, and store nothing.")] = False,
    ) -> Changed:
        """Load pages, tables, libraries, dumps and papers. If one fails, none is loaded.

        A source that is loaded again is replaced.
        """
        from citewalk.api.writing import loading
        from citewalk.loaders.input.options import Options, TableOptions

        if cited_first and citing_first:
            raise InvalidInputError("Give --cited-first or --citing-first, not both.")
        options = Options(
            format,
            strict,
            complete,
            cited_by,
            cites,
            cited_first=cited_first,
            citing_first=citing_first,
            encoding=encoding,
            papers=papers,
            table=TableOptions(task, dataset, False, tuple(several(metric)), method_column, sheet),
        )
        request = loading.Request([os.fspath(path) for path in paths], options, benchmark, dry_run)
        changed = loading.load(self._stores.file, request, self._settings.arxiv)
        return changed if dry_run else self._stores.after(changed)

    def unload(
        self, *sources: Annotated[_Path, About("A source's name, file or folder.")]
    ) -> Changed:
        """Remove everything that was loaded from a source."""
        from citewalk.api.writing import loading

        names = [os.fspath(source) for source in sources]
        return self._stores.after(loading.unload(self._stores.file, names))

    def fetch(
        self,
        *papers: Annotated[str, About("Ids, or names of loaded papers.", optional=True)],
        benchmark: Annotated[
            str | None, About("Get the references of this board's papers.")
        ] = None,
        service: Annotated[
            str | None, About("Use only s2 or openalex. pwc gets a board's newest results.")
        ] = None,
        depth: Annotated[int, About("How many levels of citations to follow.")] = 1,
        budget: Annotated[
            int | None, About("The most requests to make. Default: 300, or no limit with --all.")
        ] = None,
        refresh: Annotated[bool, About("Fetch again what was already fetched.")] = False,
        all: Annotated[bool, About("Get the references of every paper that has a result.")] = False,
        details: Annotated[bool, About("Get only titles, authors and venues.")] = False,
        text: Annotated[
            bool, About("Get the citers' or the board's papers from arXiv, to learn why they cite.")
        ] = False,
    ) -> Changed:
        """Get references and citers from Semantic Scholar or OpenAlex, or their text from arXiv."""
        from citewalk.api.writing.fetching.fetch import Request, fetch

        if budget is None:
            budget = limits.REQUESTS if all else _USUAL_BUDGET
        request = Request(papers, benchmark, service, depth, budget, refresh, all, details, text)
        return self._stores.after(fetch(self._stores.file, self._settings, request))

    def same(self, first: _Subject, second: _Subject, *, undo: _Undo = False) -> Changed:
        """Declare two papers, boards, results or metrics the same.

        One of the two papers may be an id that is not loaded yet.
        """
        from citewalk.api.writing.deciding import decide

        return self._stores.after(decide(self._stores.file, first, second, same=True, undo=undo))

    def different(self, first: _Subject, second: _Subject, *, undo: _Undo = False) -> Changed:
        """Declare two papers, results or metrics different.

        With method:A and method:B, declare that A does not build on B.
        """
        from citewalk.api.writing.deciding import decide

        return self._stores.after(decide(self._stores.file, first, second, same=False, undo=undo))

    def direction(self, benchmark: str, metric: str, better: str | None) -> Changed:
        """Set whether "higher" or "lower" is better for a board's metric. None undoes that."""
        from citewalk.api.writing.deciding import direction

        return self._stores.after(direction(self._stores.file, benchmark, metric, better))

    def origin(
        self,
        method: Annotated[str, About("A method's name or id, or result:ID.")],
        paper: Annotated[str | None, About("The paper that introduced it, or none.")] = None,
        *,
        undo: _Undo = False,
    ) -> Changed:
        """Set which paper introduced a method, or that none did."""
        from citewalk.api.writing.deciding import origin

        if not paper and not undo:
            raise InvalidInputError("Give a paper, none or --undo.")
        return self._stores.after(origin(self._stores.file, method, None if undo else paper))

    def protocol(
        self,
        result: Annotated[str, About("A result's id.")],
        *protocols: Annotated[str, About(f"Any of {', '.join(PROTOCOLS)}, or none.")],
        undo: _Undo = False,
    ) -> Changed:
        """Set a result's protocol, such as ensemble, or say that it has none."""
        from citewalk.api.writing.deciding import protocol

        if not protocols and not undo:
            raise InvalidInputError(f"Give any of {', '.join(PROTOCOLS)}, or none or --undo.")
        is_none = [name.strip().lower() for name in protocols] == ["none"]
        stated = None if undo else chosen("protocol", () if is_none else protocols, PROTOCOLS)
        return self._stores.after(protocol(self._stores.file, result, stated))

    def rebuild(self) -> Changed:
        """Derive the graph and its indexes again from the records, to repair a damaged index."""
        with self._stores.file.write(create=False, rebuild=True) as writer:
            outcome = "The graph and its indexes were derived again from the records."
        return self._stores.after(Changed.between(writer.after, writer.after, outcome))

    def verify(self) -> Verified:
        """Check the store for damage, without changing it, and say whether rebuild repairs it."""
        from citewalk.api.writing.maintenance import verify

        return verify(self._stores.file)

    def copy(self, path: Annotated[_Path, About("The new file.")]) -> Copied:
        """Copy the store. This is safe while it is being written."""
        from citewalk.api.writing.maintenance import copy

        return copy(self._stores.file, Path(path).expanduser())

    def sync(
        self, *, force: Annotated[bool, About("Rewrite all, even another store's graph.")] = False
    ) -> Synced:
        """Bring Neo4j up to date with the store."""
        return self._stores.sync(force=force)

    # Exporting

    def export(
        self,
        output: _Path | None = None,
        *,
        format: str | None = None,
        paper: str | None = None,
        benchmark: str | None = None,
        depth: int = 1,
        force: bool = False,
    ) -> str | None:
        """Write graphml, bibtex or tables to `output`. Without one, return the text.

        The format `neo4j` writes the files for an offline import, and returns the import command.
        `force` overwrites a file that citewalk did not write, or that was edited since.
        """
        from citewalk.api.present.exports import tables
        from citewalk.graph import files

        place = Path(output).expanduser() if output else None
        name = formats.export_format(format, place)
        if place and name == "neo4j":
            from citewalk.api.writing.maintenance import export_import

            if paper or benchmark:
                raise InvalidInputError("An import is of the whole graph.")
            return export_import(self._stores.file, place)
        part = self._extract(paper, benchmark, depth)
        if not place:
            return formats.contents(part, name)
        if name == "tables":
            with files.explained(place):
                place.mkdir(exist_ok=True)
            files.save(tables.writers(part, place), force, self._is_loaded)
        else:
            save_texts(self, {place: formats.contents(part, name)}, force)
        return None

    def to_networkx(
        self, *, paper: str | None = None, benchmark: str | None = None, depth: int = 1
    ) -> "networkx.DiGraph[str]":
        """Papers are keyed by id, other nodes by `kind:id`. Nodes have a `kind`, edges a `type`."""
        from citewalk.api.present.exports.network import to_networkx

        return to_networkx(self._extract(paper, benchmark, depth))

    def _extract(self, paper: str | None, benchmark: str | None, depth: int) -> Extract:
        return self._stores.read(
            lambda snapshot: extract(snapshot.graph, paper, benchmark, depth), limits.EXPORT_SECONDS
        )

    def _is_loaded(self, path: Path) -> bool:
        from citewalk.loaders.discovery import file_name

        with suppress(NoStoreError), self._stores.file.read() as graph:  # Only SQLite has paths.
            return bool(graph.named(LoadedSource, f"source:{file_name(path)}"))
        return False

    def _ask(self, question: Callable[[Reader], AnyAnswer]) -> AnyAnswer:
        with collected_rarely():
            return self._stores.read(lambda snapshot: snapshot._ask(question))


def in_one_snapshot(graph: Citewalk, work: Callable[[Snapshot], Outcome]) -> Outcome:
    """Run `work` on a snapshot, so that all its questions see the same committed state."""
    return graph._stores.read(work)


def store_of(graph: Citewalk) -> Path:
    return graph._settings.store.absolute()


def public_message(graph: Citewalk, error: CitewalkError) -> str:
    """The error's text for a server's clients, who are not told where the store is."""
    store = graph._settings.store
    return clean(str(error).replace(str(store), store.name))


def save_texts(graph: Citewalk, texts: Mapping[Path, str], force: bool) -> None:
    from citewalk.graph import files

    writers = {path: methodcaller("write", text) for path, text in texts.items()}
    files.save(writers, force, graph._is_loaded)


def review_read(
    graph: Citewalk, draft: "Draft", as_of: str | None, benchmark: str | Sequence[str], limit: int
) -> Review:
    limits.check_range("limit", limit, 0, limits.SUGGESTIONS)
    answer = graph._ask(lambda g: review_draft(g, draft.manuscript, as_of, benchmark, limit))
    answer.advise(Advice.of("about-file", note) for note in draft.notes)
    return answer
