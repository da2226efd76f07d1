"""Reading the usual rows of a large table of papers with polars. `paper_table` reads the rest."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import polars as pl
from pydantic import TypeAdapter

from citewalk.graph import limits
from citewalk.graph.model import ids
from citewalk.graph.model.columns import each, filled, usual_ids, usual_lines, where
from citewalk.graph.model.person_names import PARTICLE, SPECIAL_WORD
from citewalk.graph.model.records import Name, Papers, Prose, Title
from citewalk.loaders import fields
from citewalk.loaders.bibliographies import author_lists
from citewalk.loaders.tables.columns import ID_COLUMNS
from citewalk.loaders.tables.sheet import Sheet

_VALUE = pl.first()
_ODD_CELL = r"^[\s\x1c-\x1f']|[\s\x1c-\x1f]$"
_ANTHOLOGY = "(?i)/v1/"  # Such a DOI is also kept as it is spelled.
_USUAL_NAME = rf"\p{{Lu}}[\p{{L}}.'-]*(?: (?:\p{{Lu}}[\p{{L}}.'-]*|{PARTICLE}))*"
_USUAL_NAMES = f"^{_USUAL_NAME}(?:;{_USUAL_NAME})*$"
_SPECIAL_WORDS = rf"(?i-u)\b(?:{SPECIAL_WORD}|and|et|others)\b|\.\.\."
_name, _title, _prose = (TypeAdapter[str](kind).validate_python for kind in (Name, Title, Prose))
OddRows = list[tuple[str, tuple[str, ...]]]


def batches(sheet: Sheet) -> Iterator[tuple[Papers, OddRows]]:
    """Yield batches of papers, already counted and without repeats, each with its odd rows."""
    seen = np.zeros(1, np.uint64)
    for numbers, columns in sheet.batches():
        cells = pl.DataFrame([pl.Series(str(n), c, dtype=pl.String) for n, c in enumerate(columns)])
        papers, is_odd = _papers({name: cells[:, place] for name, place in sheet.places.items()})
        hashes = cells.hash_rows().filter(~is_odd)
        places = np.searchsorted(seen, hashes.to_numpy()).clip(max=len(seen) - 1)
        is_new = hashes.is_first_distinct() & (hashes != pl.Series(seen[places]))
        new = hashes.filter(is_new).sort().to_numpy()
        seen = np.insert(seen, np.searchsorted(seen, new), new)
        sheet.file.count(loaded=len(new), repeats=len(hashes) - len(new))
        odd = (sheet.place(numbers[place]) for place in is_odd.arg_true())
        odd_rows = list(zip(odd, cells.filter(is_odd).iter_rows(), strict=True))
        yield Papers(papers.filter(~is_odd).filter(is_new)), odd_rows


def _papers(cells: dict[str, pl.Series]) -> tuple[pl.DataFrame, pl.Series]:
    """Also return which rows are odd: those with no id, or with a cell that needs the slow path."""
    said = {name: _stated(column) for name, column in cells.items()}
    read = {name: _READERS[name](column) for name, column in said.items()}
    doubts = [said[name].is_not_null() & read[name].is_null() for name in said]
    doubts += [column.str.contains(_ODD_CELL) for column in said.values()]
    doubts += [said[name].str.contains(_ANTHOLOGY) for name in said.keys() & {"id", "doi"}]
    if "date" in read:
        dated = each(read["date"], fields.read_year, pl.Int64)
        doubts.append(read["date"].is_not_null() & dated.is_null())
        read["year"] = read.get("year", dated).fill_null(dated)
    none = pl.Series([None] * len(doubts[0]), dtype=pl.String)
    own = [none, *(read.pop(name) for name in ("id", *ID_COLUMNS) if name in read)]
    doubts.append(pl.select(pl.coalesce(own)).to_series().is_null())
    own.append(read.pop("url", none).replace("", None))
    read["ids"] = pl.select(pl.concat_list(own).list.drop_nulls()).to_series()
    papers = pl.DataFrame(read).rename({"complete": "references_complete"}, strict=False)
    return papers, pl.select(pl.any_horizontal(doubts)).to_series().fill_null(False)


def _stated(cells: pl.Series) -> pl.Series:
    return where(cells.str.strip_chars(" "), ~_VALUE.str.to_lowercase().is_in(list(fields.NOTHING)))


def _lines(texts: pl.Series, longest: int, checked: Callable[[str], str]) -> pl.Series:
    return filled(usual_lines(texts, longest), texts, checked)


def _authors(cells: pl.Series) -> pl.Series:
    """A byline gives null if it has a bad name, or more than plain names, such as "et al."."""

    def cleaned(cell: str) -> str:
        said = author_lists.record_fields(author_lists.in_cell(cell))
        authors = list(map(_name, said.pop("authors")))
        is_odd = any(said.values()) or author_lists.is_cut_short(cell) or ";" in "".join(authors)
        return "" if is_odd else ";".join(authors)

    bare = usual_lines(cells, limits.NAME_LENGTH).str.replace_all(" ;|; ", ";")
    usual = where(bare, _VALUE.str.contains(_USUAL_NAMES) & ~_VALUE.str.contains(_SPECIAL_WORDS))
    return filled(usual, cells, cleaned).replace("", None).str.split(";")


def _ids(spellings: pl.Series, scheme: str | None = None) -> pl.Series:
    if not scheme:
        return filled(usual_ids(spellings), spellings, ids.normalise)
    usual = usual_ids(f"{scheme}:" + spellings).fill_null(usual_ids(_addresses(spellings)))
    return filled(usual, spellings, partial(ids.in_scheme, scheme))


def _addresses(cells: pl.Series) -> pl.Series:
    return where(cells, _VALUE.str.starts_with("https://"))


def _linked(urls: pl.Series) -> pl.Series:
    """The id in each URL, or "" if it holds none."""

    def held(url: str) -> str:
        paper, _ = fields.paper_or_link(url)
        return paper if paper and ids.scheme_of(paper) not in ("url", "id") else ""

    return filled(usual_ids(_addresses(urls)), urls, held)


_READERS: dict[str, Callable[[pl.Series], pl.Series]] = {
    "id": _ids,
    **{scheme: partial(_ids, scheme=scheme) for scheme in ID_COLUMNS},
    "ids": lambda cells: cells.clear(len(cells)),  # Every row that has any is odd.
    "url": _linked,
    "title": partial(_lines, longest=limits.TITLE_LENGTH, checked=_title),
    "venue": partial(_lines, longest=limits.TITLE_LENGTH, checked=_title),
    "abstract": partial(_lines, longest=limits.PROSE_LENGTH, checked=_prose),
    "authors": _authors,
    "year": partial(each, rule=fields.read_year, kind=pl.Int64),
    "date": partial(each, rule=fields.read_date, kind=pl.String),
    "complete": partial(each, rule=fields.is_yes, kind=pl.Boolean),
}
