"""Reading a LaTeX file as tables, if the user asks for that or the file holds nothing else."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

from citewalk.graph.model.manuscript import Cell
from citewalk.graph.model.text import shorten
from citewalk.graph.vocabulary import any_of
from citewalk.loaders.containers.worksheet import runs_below
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.table import Link, Table
from citewalk.loaders.latex import as_text

_TABLE = re.compile(r"(?m)^[^%\n`|]*?\\begin\s*{\w*(?:[tT]abu|longtable|tblr)")
_BARE_MACRO = re.compile(r"(?<!\\)\\([A-Za-z]+)(?![A-Za-z]|\*| ?[{\[](?!})|\()")
_LAYOUT = re.compile(any_of("latex-layout-macros"))
_PAPER = re.compile(r"\\(?:documentclass|begin{document}|title\b|bibitem|bibliography\b)")


def recognises(file: InputFile) -> bool:
    options = file.options
    if file.content is not None or options.papers or options.cited_by or options.format == "latex":
        return False
    ending = PurePath(file.name).suffix.lower()
    if options.table and ending == ".tex":
        return True
    is_bare = ending in (".tex", ".txt") and not _PAPER.search(file.head)
    return is_bare and bool(_TABLE.search(file.head))


def parts(file: InputFile) -> Iterator[InputFile]:
    from citewalk.loaders.papers import source, tabular
    from citewalk.loaders.papers.tex.expansion import expanded

    folder = source.Folder(file, file.path.parent)
    text = _with_macros_named(file, expanded(folder, file.path))
    folder.report_missing()
    grids = [grid for grid in tabular.grids(file, text, []) if grid.rows]
    if not grids and (problems := file.tally.problems):
        raise file.refusal(f"{problems[0].place}: {problems[0].reason}")
    for number, grid in enumerate(grids, 1):
        name, (header, *rows) = f"Table {number}", grid.rows
        body = {n: list(map(_as_link, row)) for n, row in enumerate(rows, 2)}
        headings, runs = [cell.text for cell in header], partial(runs_below, 1, body)
        yield file.part(Table(1, headings, runs, name, numbering=f"{name}, row"))


def _with_macros_named(file: InputFile, latex: str) -> str:
    r"""Replace an undefined macro such as \ours by its name, or its cell would read as empty."""
    tables = " ".join(re.findall(r"(?s)\\begin\s*{(?:tab|long|Nice|tblr).*?(?:\\end|\Z)", latex))
    names = {name for name in set(_BARE_MACRO.findall(tables)) if not as_text(f"\\{name}").strip()}
    if names := {name for name in names if not _LAYOUT.fullmatch(name)}:
        listed = shorten(", ".join(f"\\{name}" for name in sorted(names)), 200)
        file.notes.append(f"these macros are not defined in it, and go by their names: {listed}")
    return _BARE_MACRO.sub(lambda use: use[1] if use[1] in names else use[0], latex)


def _as_link(cell: Cell) -> Link:
    return Link(cell.text, f"\\cite{{{','.join(cell.cites)}}}" if cell.cites else "")
