"""What the user has decided. It belongs to no source, so it outlives every reload."""

from citewalk.graph.model.scores import Direction
from citewalk.graph.resolve.rows import metric_key
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.write.change import Change
from citewalk.graph.stores.sqlite.write.facts import StoreFacts
from citewalk.graph.stores.sqlite.write.intake import alias_keys


def decide_papers(change: Change, first: str, second: str, same: bool | None) -> bool:
    """Replace the decision on two ids, with None for none. Returns whether there was one."""
    keys = alias_keys(change.db, sorted((first, second)))
    earlier = change.db.execute("DELETE FROM paper_decision WHERE (first, second) = (?, ?)", keys)
    if same is not None:
        change.db.execute("INSERT INTO paper_decision VALUES (?, ?, ?)", [*keys, same])
    change.aliases.update(keys)
    papers = change.db.execute(
        """
        SELECT paper.name FROM alias JOIN alias AS paper ON paper.key = alias.paper
        WHERE alias.key IN (?, ?)
        """,
        keys,
    )
    change.invalidate([f"ids:{name}" for (name,) in papers])
    return earlier.rowcount > 0


def join_boards(change: Change, first: str, second: str) -> None:
    change.db.execute("INSERT OR IGNORE INTO board_decision VALUES (?, ?)", [first, second])
    _outdate_boards(change, first)


def split_boards(change: Change, first: str, second: str) -> bool:
    """Whether there was such a decision."""
    _outdate_boards(change, first)
    deleted = change.db.execute(
        "DELETE FROM board_decision WHERE (first, second) IN (VALUES (?1, ?2), (?2, ?1))",
        [first, second],
    )
    return deleted.rowcount > 0


def set_direction(change: Change, board: str, metric: str, direction: Direction | None) -> None:
    change.db.execute(
        """
        DELETE FROM direction_decision
        WHERE board IN (SELECT value FROM json_each(?)) AND metric = ?
        """,
        [as_json(_outdate_boards(change, board)), metric_key(metric)],
    )
    if direction:
        row = [board, metric_key(metric), direction]
        change.db.execute("INSERT INTO direction_decision VALUES (?, ?, ?)", row)


def _outdate_boards(change: Change, board: str) -> list[str]:
    same = StoreFacts(change.db).same_boards(board)
    change.units.update(f"board:{name}" for name in same)
    return same
