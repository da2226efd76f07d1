"""Turning papers into rows of `paper_record`, from single records or from a polars batch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from citewalk.graph.model.people import byline_of
from citewalk.graph.model.records import PaperRecord, Papers

_NOT_IN_BODY = {"title", "year", "secondhand"}


class PaperRows(NamedTuple):
    """A list for each column. `ids` has all papers' ids in a row, and `id_counts` divides them."""

    ids: list[str]
    id_counts: list[int]
    titles: list[str | None]
    years: list[int | None]
    secondhand: list[int]
    complete: list[bool]
    bodies: list[str]
    bylines: list[str]
    abstracts: list[str | None]


def of_records(papers: Sequence[PaperRecord]) -> PaperRows:
    return PaperRows(
        [name for paper in papers for name in paper.ids],
        [len(paper.ids) for paper in papers],
        [paper.title for paper in papers],
        [paper.year for paper in papers],
        [paper.secondhand + paper.printed for paper in papers],
        [paper.references_complete for paper in papers],
        [paper.model_dump_json(exclude=_NOT_IN_BODY, exclude_defaults=True) for paper in papers],
        [byline_of(paper.authors, [paper.author_ids]) for paper in papers],
        [paper.abstract for paper in papers],
    )


def of_columns(batch: Papers) -> PaperRows:
    import polars as pl

    def listed(name: str) -> list[Any]:
        return papers[name].to_list() if name in papers else [None] * len(papers)

    def member(name: str) -> pl.Expr:
        """The JSON text `"name":value`, or null if the body leaves the field out."""
        said = pl.col(name).is_not_null()
        if name == "ids":
            said = pl.col(name).list.len() > 1
        if name == "references_complete":
            said = pl.col(name)
        return pl.when(said).then(pl.struct(name).struct.json_encode().str.slice(1).str.head(-1))

    papers = batch.columns
    members = [member(name) for name in papers.columns if name not in _NOT_IN_BODY]
    bodies = papers.select("{" + pl.concat_str(members, separator=",", ignore_nulls=True) + "}")
    bylines = pl.col("authors").list.join("\n") if "authors" in papers else pl.lit("")
    return PaperRows(
        papers["ids"].explode().to_list(),
        papers["ids"].list.len().to_list(),
        listed("title"),
        listed("year"),
        [0] * len(papers),
        listed("references_complete"),
        bodies.to_series().to_list(),
        papers.with_columns(byline=bylines.fill_null(""))["byline"].to_list(),
        listed("abstract"),
    )
