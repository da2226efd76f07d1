"""Polars versions of the rules for title blocks and search terms: see `model/columns.py`."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citewalk.graph.model import terms
from citewalk.graph.model.columns import filled, fold, foldable, where, without_accents
from citewalk.graph.model.terms import FILLERS, Searchable
from citewalk.graph.model.text import INITIAL
from citewalk.graph.resolve import blocking

_VALUE = pl.first()
_WORD = pl.element()
_MARKUP = r"[&<]|\+\+"
_STOP = "[:.?,)] "
_NAME = r"(?:[A-Z][a-z]*\.? )+[A-Z][a-z]{1,39}"


def letters_of(titles: Sequence[str]) -> list[str]:
    column = pl.Series(titles, dtype=pl.String)
    usual = _telling(fold(where(column, ~_VALUE.str.contains(_MARKUP)))).list.join("")
    return filled(usual, column, blocking.letters_of).to_list()


def block_names(titles: Sequence[str]) -> tuple[NDArray[np.intp], list[str]]:
    """Polars handles titles with three or more main words, no brackets and at most one stop."""
    is_plain = ~_VALUE.str.contains(rf"{_MARKUP}|[(\x00-\x1f]|{_STOP}.*{_STOP}")
    plain = where(pl.Series(titles, dtype=pl.String), is_plain)
    words = fold(plain)
    said = _telling(words)
    letters = said.list.join("")
    by_length = said.list.eval(_WORD.sort_by(_WORD.str.len_chars(), maintain_order=True))
    rest = _telling(fold(plain.str.extract(rf"{_STOP}(\S{{2,}} [^.,].*)"))).list.join("")
    is_new = (rest.str.len_chars() > blocking.GLUED // 2) & (
        rest.str.head(12) != letters.str.head(12)
    )
    names = {
        "whole": words.str.replace_all(" ", "", literal=True),
        "start": "<" + letters.str.head(12),
        "end": ">" + letters.str.tail(14),
        "longest": by_length.list.tail(2).list.join(" "),
        "rest": "<" + where(rest, pl.lit(is_new)).str.head(12),
    }
    is_usual = said.list.len().fill_null(0) > 2
    usual = (
        pl.DataFrame(names).with_row_index().filter(is_usual).unpivot(index="index").drop_nulls()
    )
    odd = [(n, name) for n in (~is_usual).arg_true() for name in blocking.block_names(titles[n])]
    places = np.append(usual["index"].to_numpy(), [place for place, _ in odd]).astype(np.intp)
    return places, usual["value"].to_list() + [name for _, name in odd]


def searched_as(papers: Sequence[Searchable]) -> list[tuple[str, str, str]]:
    paper_ids, titles, years, bylines, abstracts = zip(*papers, strict=True)
    title, byline, abstract = (
        pl.Series(texts, dtype=pl.String).fill_null("") for texts in (titles, bylines, abstracts)
    )
    names = byline.str.replace_all("\t.*", "")
    about = _joined(names, abstract, pl.Series(years, dtype=pl.Int64), _years_posted(paper_ids))
    words = fold(title)
    short = filled(where(title, ~_VALUE.str.contains("[:)]"), pl.lit("")), title, terms.short_terms)
    further = _joined(
        _initials_terms(title),
        _author_terms(byline),
        _further_terms(words, where(about, pl.lit((byline != "") | (abstract != "")))),
    )
    return list(zip(words.to_list(), short.to_list(), further.to_list(), strict=True))


def _joined(*columns: pl.Series) -> pl.Series:
    """Join the non-empty values of each row with spaces."""
    said = (column.cast(pl.String).replace("", None) for column in columns)
    return pl.select(pl.concat_str(said, separator=" ", ignore_nulls=True)).to_series()


def _years_posted(papers: Sequence[str]) -> pl.Series:
    digits = pl.Series(papers).str.extract(r"^arxiv:(?:.*/)?(\d\d)").cast(pl.Int64)
    return (digits + 10) % 100 + 1990


def _telling(folded: pl.Series) -> pl.Series:
    return folded.str.split(" ").list.filter(~_WORD.is_in(["", *FILLERS]))


def _initials_terms(titles: pl.Series) -> pl.Series:
    def term(phrases: pl.Series) -> pl.Series:
        short = where(phrases, _VALUE.str.count_matches(" ", literal=True).is_between(1, 7))
        said = short.str.replace_all(terms.JOINING.pattern, " ").str.extract_all(INITIAL.pattern)
        letters = said.list.join("").str.to_lowercase()
        return "0" + where(letters, _VALUE.str.len_bytes().is_between(3, 7))

    plain = where(titles, ~_VALUE.str.contains("[^ -~]"))
    phrases = plain.str.replace_all(terms.PHRASE_END.pattern, "\n").str.split("\n")
    both = _joined(term(phrases.list.first()), term(phrases.list.slice(1).list.last()))
    return filled(where(both, pl.lit(plain.is_not_null())), titles, terms.initials_terms)


def _author_terms(bylines: pl.Series) -> pl.Series:
    is_usual = _VALUE.str.contains(f"^{_NAME}(?:\n{_NAME})*$") & ~_VALUE.str.contains(" [JS]r")
    names = where(without_accents(bylines), is_usual).str.to_lowercase().str.split("\n")
    term = "00" + _WORD.str.split(" ").list.last() + "0" + _WORD.str.head(1)
    return filled(names.list.eval(term).list.join(" "), bylines, terms.author_terms)


def _further_terms(words: pl.Series, about: pl.Series) -> pl.Series:
    said = _joined(about, where(words, _VALUE.str.contains(terms.MIXED.pattern)))
    parts = foldable(said).str.extract_all("[a-z]+|[0-9]+")
    usual = parts.list.filter(~_WORD.is_in(list(FILLERS))).list.join(" ")
    return filled(usual, said, lambda text: terms.further_terms("", [text]))
