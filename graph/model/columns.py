"""Polars versions of the rules for ids and text, which work on a whole column at once.

Each handles only the usual values, and leaves the odd ones to the plain Python rule. A property
test checks that both agree. This module imports polars, so only large writes import it.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

import polars as pl

from citewalk.graph.model import ids, text

_VALUE = pl.first()
_LETTER = r"[!-~\u00a1-\u00ac\u00ae-\u017f]"
_ADDRESS = r"^https://(?:arxiv\.org/abs|doi\.org|openalex\.org)/"


def where(values: pl.Series, is_usual: pl.Expr, then: pl.Expr = _VALUE) -> pl.Series:
    """`then` where `is_usual` holds, and null elsewhere. In both, `pl.first()` is `values`."""
    return values.to_frame().select(pl.when(is_usual).then(then)).to_series()


def filled(usual: pl.Series, values: pl.Series, rule: Callable[[str], object]) -> pl.Series:
    """Fill the nulls in `usual` by applying `rule` to `values`. A rejected value stays null."""

    @cache
    def attempt(value: str) -> object:
        with suppress(ValueError):
            return rule(value)
        return None

    odd = (usual.is_null() & values.is_not_null()).arg_true()
    made = pl.Series(list(map(attempt, values.gather(odd).to_list())), dtype=usual.dtype)
    return usual.scatter(odd, made) if len(odd) else usual


def each(values: pl.Series, rule: Callable[[str], object], kind: type[pl.DataType]) -> pl.Series:
    """Apply a rule that has no polars version to each value."""
    return filled(pl.Series(dtype=kind).extend_constant(None, len(values)), values, rule)


def usual_ids(spellings: pl.Series) -> pl.Series:
    """`ids.normalise` for the usual spellings, and null for the others."""
    address = spellings.str.extract(r"^https://(arxiv|doi|openalex)\.org/", 1)
    named = (address + ":" + spellings.str.replace(_ADDRESS, "")).fill_null(spellings)
    normal = named.clear(len(named))
    for scheme, (prefix, value, ending) in ids.USUAL.items():
        fits = named.str.contains(f"^{prefix}{value}{ending}$").arg_true()
        found = named.gather(fits).str.strip_prefix(f"{scheme}:")
        found = found.str.replace(r"v[0-9]+$", "") if ending else found
        normal.scatter(
            fits, f"{scheme}:" + (found.str.to_lowercase() if scheme == "doi" else found)
        )
    return where(normal, ~_VALUE.str.contains(rf"^doi:10\.(?:{ids.ODD_REGISTRANTS})"))


def usual_lines(texts: pl.Series, longest: int) -> pl.Series:
    """Keep the texts that `clean` would not change. The others become null."""
    is_clean = _VALUE.str.contains(f"^{_LETTER}+(?: {_LETTER}+)*$")
    return where(texts, is_clean & (_VALUE.str.len_bytes() <= longest))


def without_accents(texts: pl.Series) -> pl.Series:
    """Strip accents. A text that is still not ASCII becomes null."""
    odd = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    latin = where(texts.gather(odd), ~_VALUE.str.contains(r"[^\x00-\x7f\u00c0-\u017f]"))
    bare = latin.str.normalize("NFD").str.replace_all(r"[\u0300-\u0344]", "")
    return texts.clone().scatter(odd, where(bare, ~_VALUE.str.contains(r"[^\x00-\x7f]")))


def foldable(texts: pl.Series) -> pl.Series:
    """In lower case and without accents, or null if that leaves an odd letter or a long word."""
    has_long_word = _VALUE.str.contains(f"[a-z0-9]{{{text.LONGEST_WORD + 1}}}")
    return where(without_accents(texts).str.to_lowercase(), ~has_long_word)


def fold(texts: pl.Series) -> pl.Series:
    spaced = foldable(texts).str.replace_all("[^a-z0-9 ]", " ")
    return filled(spaced.str.replace_all("  +", " ").str.strip_chars(" "), texts, text.fold)
