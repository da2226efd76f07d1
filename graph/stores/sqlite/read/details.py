"""What the sources said about a paper or a citation, gathered from their records when asked."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any

import numpy as np

from citewalk.graph.model.papers import Citation, IdLink, PaperDetails
from citewalk.graph.model.privacy import short_name
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.resolve import citation_details
from citewalk.graph.resolve.paper_details import Heading, describe
from citewalk.graph.stores.reader import Pair
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index.adjacency import INT32
from citewalk.graph.stores.sqlite.read import contexts
from citewalk.graph.stores.sqlite.read.editions import superseded_lists

# A join that gives every id (`own`) of each paper (`named`) in a JSON list.
_ALIASES = """
    json_each(?1) AS asked
    CROSS JOIN alias AS named ON named.name = asked.value
    CROSS JOIN alias AS own ON own.paper = named.key
"""
# These are not a view, because SQLite would read the whole UNION before joining it.
_LINK_TABLES = (
    """SELECT first, second, iif(same, 'decision', 'different') AS basis, '' AS reason,
    NULL AS source, 0 AS same_title FROM paper_decision""",
    "SELECT first, second, 'record' AS basis, '' AS reason, source, 0 AS same_title FROM same_id",
    "SELECT first, second, basis, reason, NULL AS source, same_title FROM title_match",
)


def over_all_links(query: str) -> str:
    """Repeat the query for each table of `{links}` between ids and each `{end}` of a link."""
    ends = ("first", "second")
    return " UNION ".join(query.format(links=t, end=end) for t in _LINK_TABLES for end in ends)


_LINKS = f"""
    WITH own (paper, key) AS MATERIALIZED (SELECT named.name, own.key FROM {_ALIASES})
    SELECT link.paper, one.name, other.name, link.basis, link.reason, source.name, refusal.reason,
           link.same_title
    FROM ({over_all_links("SELECT * FROM own CROSS JOIN ({links}) ON {end} = key")}) AS link
    CROSS JOIN alias AS one ON one.key = link.first
    CROSS JOIN alias AS other ON other.key = link.second
    LEFT JOIN source ON source.key = link.source
    LEFT JOIN refusal USING (first, second, basis)
    WHERE link.basis != 'suggestion' OR one.paper != other.paper
"""


def paper_record(
    name: str, title: str | None, year: int | None, body: str, secondhand: int = 0
) -> PaperRecord:
    said = {"ids": [name], **json.loads(body), "title": title, "year": year}
    return PaperRecord.model_validate(said | {"secondhand": bool(secondhand)})


def paper_details(db: sqlite3.Connection, ids: Collection[str]) -> dict[str, PaperDetails]:
    asked = [as_json(ids)]
    names = _by_paper(db.execute(f"SELECT named.name, own.name FROM {_ALIASES}", asked))
    sources = _by_paper(
        db.execute(
            f"""
            SELECT named.name, source.name FROM {_ALIASES}
            CROSS JOIN mention ON mention.alias = own.key JOIN source ON source.key = mention.source
            """,
            asked,
        )
    )
    records = _by_paper(
        db.execute(
            f"""
            SELECT named.name, source.name, own.name, title, year, body, secondhand FROM {_ALIASES}
            CROSS JOIN paper_record AS record ON record.alias = own.key
            JOIN source ON source.key = record.source
            """,
            asked,
        )
    )
    links = _by_paper(db.execute(_LINKS, asked))
    headings = db.execute(
        """
        SELECT name, title, year
        FROM json_each(?) JOIN alias ON name = value JOIN heading ON heading.key = alias.key
        """,
        asked,
    )
    return {
        paper: describe(
            Heading(paper, title, year),
            [name for (name,) in names[paper]],
            (name for (name,) in sources[paper]),
            [(source, paper_record(*record)) for source, *record in records[paper]],
            (_id_link(*link) for link in links[paper]),
        )
        for paper, title, year in headings
    }


def citations(db: sqlite3.Connection, pairs: Collection[Pair]) -> dict[Pair, Citation]:
    wanted = set(pairs)
    citing = [as_json({paper for paper, _ in wanted})]
    cited = [as_json({paper for _, paper in wanted})]
    paper_of = dict(db.execute(f"SELECT own.key, named.name FROM {_ALIASES}", cited))
    lists = db.execute(
        f"""
        SELECT named.key, named.name, source.name, cited, citing, list.source FROM {_ALIASES}
        CROSS JOIN reference_list AS list ON citing = own.key
        JOIN source ON source.key = list.source
        """,
        citing,
    ).fetchall()
    several = [paper for paper, number in Counter(row[0] for row in lists).items() if number > 1]
    superseded, sources = superseded_lists(db, several), defaultdict(set)
    for _, paper, source, listed, *_ in (row for row in lists if row[4:] not in superseded):
        for alias in np.frombuffer(listed, INT32).tolist():
            if (pair := (paper, paper_of.get(alias, ""))) in wanted and paper != pair[1]:
                sources[pair].add(source)
    bare = cache(lambda names: Citation(sources=sorted(names)))  # Most have the same sources.
    found = {pair: bare(frozenset(names)) for pair, names in sources.items()}
    names = {key: name for key, name, *_ in lists}
    for key, said in contexts.contexts_of(db, names):
        for other, bodies in said.items():
            if citation := found.get(pair := (names[key], paper_of.get(other, ""))):
                found[pair] = citation_details.describe(citation.sources, contexts.parsed(bodies))
    return found


def _by_paper(rows: Iterable[Any]) -> defaultdict[str, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[0]].append(row[1:])
    return grouped


def _id_link(
    first: str,
    second: str,
    basis: str,
    reason: str,
    source: str | None,
    refused: str | None,
    same_title: int,
) -> IdLink:
    source = source and short_name(source)
    reasons = {
        "decision": "you declared them the same",
        "different": "you declared them different",
        "record": f"{source} gives them together",
    }
    return IdLink.model_validate(
        {
            "ids": (first, second),
            "basis": basis,
            "reason": reasons.get(basis, reason),
            "refused": refused,
            "source": source,
            "same_title": same_title,
        }
    )
