"""Finding the reference lists that a later edition of the same paper replaces."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from citewalk.graph.model.records import Edition
from citewalk.graph.resolve.editions import current
from citewalk.graph.stores.sqlite.database import as_json


class ListKey(NamedTuple):
    citing: int
    source: int


def superseded_lists(db: sqlite3.Connection, papers: Collection[int]) -> dict[ListKey, ListKey]:
    """Map each superseded list of these papers to the list that replaces it."""
    editions = defaultdict[int, dict[ListKey, Edition]](dict)
    for paper, citing, source, edition in db.execute(
        """
        SELECT DISTINCT paper, citing, list.source, json_extract(body, '$.edition') AS edition
        FROM json_each(?) CROSS JOIN alias ON paper = value
        CROSS JOIN reference_list AS list ON citing = alias.key
        CROSS JOIN paper_record AS record ON (record.alias, record.source) = (citing, list.source)
        WHERE edition NOTNULL
        """,
        [as_json(papers)],
    ):
        editions[paper][ListKey(citing, source)] = Edition.model_validate_json(edition)
    superseded: dict[ListKey, ListKey] = {}
    for lists in editions.values():
        latest = current(lists.values())
        successor = next(key for key, edition in lists.items() if edition == latest)
        superseded |= {key: successor for key, edition in lists.items() if edition != latest}
    return superseded
