"""Papers as formats of `load`, and as drafts for `review`. Their parsers are imported on use."""

import re
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

from citewalk.graph import limits
from citewalk.graph.model.manuscript import Cell, Manuscript, PaperTables
from citewalk.graph.model.own_names import coined_names, own_name
from citewalk.graph.model.records import CitationContext, Citations, Edition, Record
from citewalk.graph.model.text import digest, shorten
from citewalk.graph.parallel import in_order
from citewalk.loaders.bibliographies import bibtex
from citewalk.loaders.input.decoding import RefusalError
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.papers import archives, folders

_Item = TypeVar("_Item")
_AT_ONCE = 5  # The papers that a worker reads in one task.
_OTHER_ENDINGS = {".bib", ".md", ".csv", ".tsv", ".json", ".jsonl", ".ris", ".sty", ".cls", ".bst"}
_COMPRESSED = {".gz", ".xz", ".bz2", ".tgz"}
_A_SCORE = re.compile(r"\.\d|\d\d")
_DOCUMENT = re.compile(r"(?m)^[^%\n`]{0,80}\\(?:documentclass|begin{document})")
_LIST = re.compile(
    r"(?m)^[^%\n`]{0,80}\\(?:begin{(?:\w*thebibliography|biblist)}|bibitem\b|entry{)"
)


def one_manuscript(file: InputFile) -> Manuscript:
    """Read a draft, with its tables."""
    if file.path.is_file() and not _is_latex(file) and bibtex.FORMAT.recognises(file):
        from citewalk.loaders.papers.manuscripts import read_library

        return read_library(file)
    if not file.path.is_dir() and not any(known.recognises(file) for known in FORMATS):
        if "\0d\0o\0c\0u\0m\0e\0n\0t" in file.head:  # LaTeX in UTF-16.
            raise file.refusal(file.wrong_encoding())
        raise file.refusal(
            "it is no paper: give a .tex, .bbl, .bib or PDF, or a source folder or archive"
        )
    found = _manuscripts(file, limits.PAPER_SIZE * 3, is_draft=True)
    if not (first := next(found, None)):
        raise file.refusal("there is no paper in it")
    found.close()
    return first


def _read(file: InputFile) -> Iterator[Record]:
    if file.options.cites:
        raise file.refusal("a paper lists its references, not its citers")
    own, listed = None, set()
    for manuscript in _manuscripts(file, limits.ARCHIVE_SIZE):
        if (own := manuscript.paper.ids[0]) in listed:
            file.skip(manuscript.paper.title or own, "another file gives this paper's references")
            continue
        if manuscript.references:
            listed.add(own)
            manuscript.paper.edition = _edition(file, manuscript)
        yield manuscript.paper
        yield Citations.of((own, cited.paper.ids[0]) for cited in manuscript.references)
        for cited in manuscript.references:
            yield cited.paper
            if places := tuple(cited.places):
                yield CitationContext(citing=own, cited=cited.paper.ids[0], places=places)
        yield from _tables(manuscript)
    if not own and not file.options.papers:
        raise file.refusal("there is no paper in it that can be read")


def _tables(manuscript: Manuscript) -> Iterator[PaperTables]:
    """The tables that hold scores, with each citation's key replaced by the paper's id."""
    ids = {cited.key: cited.paper.ids[0] for cited in manuscript.references}

    def kept(cell: Cell) -> Cell:
        cites = tuple(ids.get(key, "") for key in cell.cites)
        return cell.model_copy(update={"cites": cites}) if cites else cell

    tables = [
        grid.model_copy(update={"rows": [list(map(kept, row)) for row in grid.rows]})
        for grid in manuscript.tables
        if any(_A_SCORE.search(cell.text) for row in grid.rows for cell in row)
    ]
    if tables:
        yield PaperTables(
            paper=manuscript.paper.ids[0],
            title=manuscript.paper.title or "",
            names=coined_names(manuscript),
            own_name=own_name(manuscript),
            tables=tables,
            numbers=manuscript.numbers,
        )


def _edition(file: InputFile, manuscript: Manuscript) -> Edition | None:
    """Several `.bbl` files loaded as one paper's list are parts of it, and not rival editions."""
    if file.options.cited_by and len(file.beside) > 1 and file.path.suffix.lower() == ".bbl":
        return None
    parts = file.path.rglob("*.[tT][eE][xX]") if file.path.is_dir() else [file.path]
    return Edition(
        version=manuscript.version,
        is_pdf=manuscript.is_pdf,
        saved=max(part.stat().st_mtime_ns // 1_000 for part in parts if part.is_file()),
        checksum=digest(*sorted(cited.paper.ids[0] for cited in manuscript.references)),
    )


def _manuscripts(
    file: InputFile, largest: int, *, is_draft: bool = False
) -> Generator[Manuscript, None, None]:
    try:
        yield from _each(file, _name_of(file), _Search(archives.Allowance(file, largest), is_draft))
    except archives.TooLargeError as error:
        _pass_over(file, RefusalError(file.name, str(error)))


class _Search(NamedTuple):
    allowance: archives.Allowance
    is_draft: bool
    depth: int = 0  # The number of archives that enclose the file.


def _each(file: InputFile, paper: str | None, search: _Search) -> Iterator[Manuscript]:
    from citewalk.loaders.papers import manuscripts

    try:
        if file.path.is_dir() and not folders.is_one_paper(file.path):
            yield from _inside(file, file.path, paper, search)
        elif file.path.is_dir() or not archives.is_archive(file):
            if search.depth and file.path.is_file() and file.path.suffix.lower() in _COMPRESSED:
                search.allowance.spend_on(file)
            found = manuscripts.read(file, paper, is_draft=search.is_draft)
            found.version = folders.version_in(file.name)
            yield found
        elif search.depth > 1:
            raise file.refusal("its archives are nested too deep")
        else:
            with archives.unpacked(file, search.allowance) as folder:
                yield from _inside(file, folder, paper, search._replace(depth=search.depth + 1))
    except RefusalError as error:
        _pass_over(file, error)


def _pass_over(file: InputFile, error: RefusalError) -> None:
    """Among many papers, a bad one is skipped and reported."""
    if not file.options.papers or file.options.strict:
        raise error
    file.skip(Path(file.name).name, error.cause)


def _inside(
    file: InputFile, folder: Path, paper: str | None, search: _Search
) -> Iterator[Manuscript]:
    paths = list(folders.papers_in(folder, many=file.options.papers and not paper))
    if len(paths) > 1 and (search.is_draft or file.options.cited_by):
        names = shorten(", ".join(path.name for path in paths), 200)
        raise file.refusal(f"it holds {len(paths):,} papers, where one is meant: {names}")
    # Only the first file of a paper counts, so the latest version goes first.
    paths.sort(
        key=lambda p: (-(folders.version_in(p.relative_to(folder)) or 0), p.suffix == ".pdf")
    )
    options = replace(file.options, papers=len(paths) > 1)

    def member(path: Path) -> tuple[InputFile, str | None]:
        name = f"{file.name}/{path.relative_to(folder).as_posix()}".removesuffix("/.")
        own = folders.id_in_name(path.name) or (paper if len(paths) == 1 else None)
        return replace(file.detached(), path=path, name=name, options=options), own

    if len(paths) == 1:  # It may be an archive of many, which is not held in memory.
        inner, own = member(paths[0])
        inner.tally, inner.counted = file.tally, file.counted
        yield from _each(inner, own, search)
        file.notes += inner.notes
        return
    tasks = ((list(map(member, some)), search) for some in _batches(paths))
    outcomes = in_order(partial(_read_members, readers=limits.CORES + 1), tasks, _read_members)
    for done, (read, spent) in enumerate(outcomes):
        file.share_read = done * _AT_ONCE / len(paths)
        search.allowance.spend(*spent)
        for inner, manuscripts in read:
            file.absorb(inner)
            file.counted.update(inner.notes)
            yield from manuscripts


def _read_members(
    task: tuple[list[tuple[InputFile, str | None]], _Search], readers: int = 1
) -> tuple[list[tuple[InputFile, list[Manuscript]]], tuple[int, int]]:
    """Also return the bytes and files that the members unpacked to."""
    members, search = task
    own = search._replace(allowance=search.allowance.share(readers))
    read = [(file, list(_each(file, paper, own))) for file, paper in members]
    return [(replace(file), found) for file, found in read], own.allowance.since(search.allowance)


def read_ahead(files: list[InputFile]) -> Callable[[InputFile], Iterator[Record]]:
    """Read papers on all cores. The function that is returned must be given them in this order."""
    tasks = ([file.detached() for file in some] for some in _batches(files))
    outcomes = chain.from_iterable(in_order(_read_files, tasks))

    def read(file: InputFile) -> Iterator[Record]:
        twin, records = next(outcomes)
        file.absorb(twin)
        file.notes += twin.notes
        return iter(records)

    return read


def _read_files(files: list[InputFile]) -> list[tuple[InputFile, list[Record]]]:
    read = [(file, list(_read(file))) for file in files]
    return [(replace(file), records) for file, records in read]  # A copy holds no open file.


def _batches(items: list[_Item]) -> Iterator[list[_Item]]:
    return (items[start : start + _AT_ONCE] for start in range(0, len(items), _AT_ONCE))


def _name_of(file: InputFile) -> str | None:
    """The arXiv id in the file's name or URL. For a `.tex` or `.bbl`, the folder's name counts."""
    if not file.is_local:
        name = re.sub(r".*/(?:e-print|src|pdf)/", "", file.name)
        return folders.id_in_name(name.replace("/", ""))
    is_source = file.path.suffix.lower() in (".tex", ".bbl")
    in_folder = folders.id_in_name(file.path.resolve().parent.name) if is_source else None
    return folders.id_in_name(Path(file.name).name) or in_folder


def _is_latex(file: InputFile) -> bool:
    is_named_so = file.path.suffix.lower() == ".tex" and "\\begin{" in file.head
    return is_named_so or (bool(_DOCUMENT.search(file.head)) and not _is_quoting(file))


def _is_bbl(file: InputFile) -> bool:
    return bool(_LIST.search(file.head)) and not _is_quoting(file)


def _is_quoting(file: InputFile) -> bool:
    """Whether the file is a page, a library or a binary that merely contains some LaTeX."""
    endings = {suffix.lower() for suffix in file.path.suffixes}
    return "\0" * 4 in file.head or file.head.startswith("PK\3\4") or bool(endings & _OTHER_ENDINGS)


ARCHIVE = Format("paper-archive", archives.is_archive, _read, takes_subject=True, is_paper=True)
PDF = replace(ARCHIVE, name="pdf", recognises=lambda file: file.starts_with(b"%PDF"))
LATEX = replace(ARCHIVE, name="latex", recognises=_is_latex)
BBL = replace(ARCHIVE, name="bbl", recognises=_is_bbl)
FORMATS = (ARCHIVE, PDF, LATEX, BBL)
