"""Papers as formats of `load`, and as drafts for `review`. Their parsers are imported on use."""

import re
from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path

from citewalk.graph import limits
from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.records import CitationContext, Citations, Record
from citewalk.loaders.input.file import Format, InputFile, RefusalError
from citewalk.loaders.papers import folders

_OTHER_ENDINGS = {".bib", ".md", ".csv", ".tsv", ".json", ".jsonl", ".ris", ".sty", ".cls", ".bst"}
_DOCUMENT = re.compile(r"(?m)^[^%\n`]{0,80}\\(?:documentclass|begin{document})")
_LIST = re.compile(r"(?m)^[^%\n`]{0,80}\\(?:begin{\w*thebibliography}|bibitem\b|entry{)")


def one_manuscript(file: InputFile) -> Manuscript:
    """With its tables."""
    if not file.path.is_dir() and not any(known.recognises(file) for known in FORMATS):
        raise file.refusal(
            "it is no paper: give a .tex, .bbl or PDF, or a source folder or archive"
        )
    found = _each(file, _name_of(file), limits.PAPER_SIZE * 3, is_draft=True)
    if not (first := next(found, None)):
        raise file.refusal("there is no paper in it")
    found.close()
    return first


def _read(file: InputFile) -> Iterator[Record]:
    if file.options.cites:
        raise file.refusal("a paper lists its references, not its citers")
    own = None
    for manuscript in _each(file, _name_of(file), limits.ARCHIVE_SIZE):
        own = manuscript.paper.ids[0]
        yield manuscript.paper
        yield Citations.of((own, cited.paper.ids[0]) for cited in manuscript.references)
        for cited in manuscript.references:
            yield cited.paper
            if cited.sentences:
                yield CitationContext(
                    citing=own, cited=cited.paper.ids[0], sentences=tuple(cited.sentences)
                )
    if not own and not file.options.papers:
        raise file.refusal("there is no paper in it that can be read")


def _each(
    file: InputFile, paper: str | None, largest: int, *, is_draft: bool = False, depth: int = 0
) -> Generator[Manuscript, None, None]:
    """Among many papers, a bad one is skipped and reported."""
    from citewalk.loaders.papers import manuscripts

    try:
        if file.path.is_dir() and not folders.is_one_paper(file.path):
            yield from _inside(file, file.path, paper, largest, is_draft, depth)
        elif file.path.is_dir() or not _is_archive(file):
            yield manuscripts.read(file, paper, with_tables=is_draft)
        elif depth > 1:
            raise file.refusal("its archives are nested too deep")
        else:
            with folders.unpacked(file, largest) as folder:
                yield from _inside(file, folder, paper, limits.PAPER_SIZE, is_draft, depth + 1)
    except RefusalError as error:
        if not file.options.papers or file.options.strict or is_draft:
            raise
        file.skip(Path(file.name).name, error.cause)


def _inside(
    file: InputFile, folder: Path, paper: str | None, largest: int, is_draft: bool, depth: int
) -> Iterator[Manuscript]:
    paths = list(folders.papers_in(folder))
    if len(paths) > 1 and (is_draft or file.options.cited_by):
        raise file.refusal(f"it holds {len(paths):,} papers, where one is meant")
    options = replace(file.options, papers=len(paths) > 1)
    for number, path in enumerate(paths):
        file.share_read = number / len(paths)
        name = f"{file.name}/{path.relative_to(folder).as_posix()}".removesuffix("/.")
        inner = replace(file, path=path, name=name, options=options, notes=[])
        own = folders.id_in_name(path.name) or (paper if len(paths) == 1 else None)
        yield from _each(inner, own, largest, is_draft=is_draft, depth=depth)
        file.counted.update(inner.notes if len(paths) > 1 else ())
        file.notes += inner.notes if len(paths) == 1 else ()


def _name_of(file: InputFile) -> str | None:
    """The id that it is named by. A paper's main file goes by its folder's name, too."""
    if not file.is_local:
        return folders.id_in_name(
            re.sub(r".*/(?:e-print|src|pdf)/", "", file.name).replace("/", "")
        )
    in_folder = file.path.suffix.lower() in (".tex", ".bbl") and folders.id_in_name(
        file.path.resolve().parent.name
    )
    return folders.id_in_name(Path(file.name).name) or in_folder or None


def _is_archive(file: InputFile) -> bool:
    return folders.is_tar(file) or folders.is_zip(file)


def _is_latex(file: InputFile) -> bool:
    is_named_so = file.path.suffix.lower() == ".tex" and "\\begin{" in file.head
    return is_named_so or (bool(_DOCUMENT.search(file.head)) and not _is_quoting(file))


def _is_quoting(file: InputFile) -> bool:
    """Whether it is a page or a library that has some LaTeX in it."""
    return not _OTHER_ENDINGS.isdisjoint(suffix.lower() for suffix in file.path.suffixes)


ARCHIVE = Format("paper-archive", _is_archive, _read, takes_subject=True, is_paper=True)
PDF = replace(ARCHIVE, name="pdf", recognises=lambda file: file.starts_with(b"%PDF"))
LATEX = replace(ARCHIVE, name="latex", recognises=_is_latex)
BBL = replace(
    ARCHIVE,
    name="bbl",
    recognises=lambda file: bool(_LIST.search(file.head)) and not _is_quoting(file),
)
FORMATS = (ARCHIVE, PDF, LATEX, BBL)
