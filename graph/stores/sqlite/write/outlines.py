"""A summary of a source's content, used to recognise the same source under another name."""

import sqlite3
from dataclasses import dataclass

from citewalk.graph.model.records import ResultRecord
from citewalk.graph.model.text import method_key


@dataclass(frozen=True)
class Outline:
    contestants: set[tuple[str, str]]
    """A (board, method) pair for each result. The paper stands in for a missing method."""
    scores: list[str]  # The raw scores, sorted.
    papers: set[int]
    """The papers whose references the source lists or, if there are none, all that it names."""

    @property
    def boards(self) -> set[str]:
        return {board for board, _ in self.contestants}


def outline_of(db: sqlite3.Connection, name: str) -> Outline:
    [source] = db.execute("SELECT key FROM source WHERE name = ?", [name])
    bodies = db.execute("SELECT body FROM entry WHERE source = ? AND type = 'result'", source)
    results = [ResultRecord.model_validate_json(body) for (body,) in bodies]
    named = db.execute(
        """
        SELECT alias, EXISTS (SELECT 1 FROM reference_list WHERE citing = alias AND source = ?1)
        FROM mention WHERE source = ?1
        """,
        source,
    ).fetchall()
    return Outline(
        {(r.board, method_key(r.method or r.paper or "")) for r in results},
        sorted(score.raw for result in results for score in result.scores),
        {paper for paper, is_citing in named if is_citing} or {paper for paper, _ in named},
    )
