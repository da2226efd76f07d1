"""Finding the user's decisions among the entries, and indexing those about papers."""

import sqlite3

from citewalk.graph.model.decisions import PaperDecision
from citewalk.graph.model.tags import Tag
from citewalk.graph.resolve.inputs import AnyEntry, Said
from citewalk.graph.stores.sqlite.index.adjacency import keys_of
from citewalk.graph.stores.sqlite.index.walks import names_of
from citewalk.graph.stores.sqlite.write.change import Change
from citewalk.graph.stores.sqlite.write.intake import alias_keys


def decisions(db: sqlite3.Connection, decision_type: type[AnyEntry]) -> list[Said[AnyEntry]]:
    rows = db.execute(
        f"""
        SELECT source.name, body FROM filing
        JOIN entry ON entry.key = filing.entry JOIN source ON source.key = entry.source
        WHERE tag GLOB '{Tag.DECISION}*' AND type = ? ORDER BY entry.key
        """,
        [decision_type.type],
    )
    return [Said(source, decision_type.model_validate_json(body)) for source, body in rows]


def index_paper_decisions(change: Change) -> None:
    """Copy decisions about papers into a table by alias key, which regrouping reads in SQL."""
    db = change.db
    decided = [decision for _, decision in decisions(db, PaperDecision)]
    keys = iter(alias_keys(db, [name for d in decided for name in (d.first, d.second)]))
    new = {(next(keys), next(keys), int(decision.same)) for decision in decided}
    old = set(db.execute("SELECT * FROM paper_decision"))
    db.executemany("DELETE FROM paper_decision WHERE (first, second, same) = (?, ?, ?)", old - new)
    db.executemany("INSERT INTO paper_decision VALUES (?, ?, ?)", new - old)
    touched = {key for first, second, _ in old ^ new for key in (first, second)}
    change.aliases.add(touched)
    change.invalidate_papers(Tag.IDS, names_of(db, keys_of(touched)).values())
