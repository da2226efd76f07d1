"""The one way to change a store."""

from collections.abc import Callable, Iterable
from functools import partial

from citewalk.graph.model.decisions import Decision
from citewalk.graph.model.nodes import LoadedSource, UnmatchedDecision
from citewalk.graph.model.records import Account, Entry, Source
from citewalk.graph.model.text import digest
from citewalk.graph.resolve.inputs import AnyEntry, RuleInputs
from citewalk.graph.stores.sqlite import database
from citewalk.graph.stores.sqlite.bulk_connection import BulkConnection
from citewalk.graph.stores.sqlite.read.reader import SqliteReader
from citewalk.graph.stores.sqlite.write.change import Change
from citewalk.graph.stores.sqlite.write.checksums import store_checksums
from citewalk.graph.stores.sqlite.write.citations import refresh_citations
from citewalk.graph.stores.sqlite.write.decisions import decisions, index_paper_decisions
from citewalk.graph.stores.sqlite.write.headings import Headings
from citewalk.graph.stores.sqlite.write.intake import Intake
from citewalk.graph.stores.sqlite.write.matches import refresh_matches
from citewalk.graph.stores.sqlite.write.nodes import replace_nodes
from citewalk.graph.stores.sqlite.write.outlines import Outline, outline_of
from citewalk.graph.stores.sqlite.write.parent_connection import workers_reading
from citewalk.graph.stores.sqlite.write.regroup import regroup
from citewalk.graph.stores.sqlite.write.rule_inputs import StoreInputs
from citewalk.graph.stores.sqlite.write.run_rules import run_rules
from citewalk.graph.stores.sqlite.write.standings import refresh_standings


class Writer:
    """Makes the changes of one write. Until `resolve` runs, `graph` shows the earlier state."""

    def __init__(self, db: BulkConnection) -> None:
        self.change = Change(db, database.new_revision(db))
        self._headings = Headings(self.change)
        self.graph = SqliteReader(db)
        self.before = self.after = self.graph.counts()
        self.refused: list[str] = []
        self.unmatched: list[UnmatchedDecision] = []
        """The decisions that this write left with nothing to apply to."""

    def load(self, source: Source) -> LoadedSource:
        """Replace whatever this source said before."""
        intake = Intake(self.change, self._headings, source.name)
        intake.clear()
        self._seal()  # The second core does this while the next file is parsed.
        intake.add(source.records)
        intake.keep_account(source.account)
        return self.describe(source.name, source.account)

    def describe(self, name: str, account: Account, *, is_outdated: bool = False) -> LoadedSource:
        loaded = LoadedSource(
            id=digest(name, length=24), name=name, is_outdated=is_outdated, **dict(account)
        )
        replace_nodes(self.change, f"source:{name}", [loaded])
        return loaded

    def unload(self, name: str) -> None:
        Intake(self.change, self._headings, name).remove()
        replace_nodes(self.change, f"source:{name}", [])

    def outline(self, name: str) -> Outline:
        """Summarise a source in its current state, including changes made by this write."""
        return outline_of(self.change.db, name)

    def decide(self, decision: Decision) -> None:
        self.keep("decision", [decision])

    def keep(self, kind: str, entries: Iterable[Entry]) -> None:
        """Store entries that come from no file, as a source of their own."""
        [(last,)] = self.change.db.execute("SELECT coalesce(max(key), 0) FROM source")
        Intake(self.change, self._headings, f"{kind}:{last + 1}").add(entries)

    def decisions(self, decision_type: type[AnyEntry]) -> list[AnyEntry]:
        """The decisions of one type, in the order in which they were made."""
        return [said for _, said in decisions(self.change.db, decision_type)]

    def retract(self, decision_type: type[AnyEntry], chosen: Callable[[AnyEntry], bool]) -> bool:
        """Remove the chosen decisions of a type, and return whether there were any."""
        names = [name for name, said in decisions(self.change.db, decision_type) if chosen(said)]
        for name in names:
            self.unload(name)
        return bool(names)

    def inputs(self) -> RuleInputs:
        return StoreInputs(self.change.db)

    def resolve(self, announce: Callable[[str], None]) -> None:
        change = self.change
        unmatched_before = {node.id for node in self.graph.every(UnmatchedDecision)}
        self._seal()
        index_paper_decisions(change)
        with workers_reading(change.db) as workers:
            announce("Matching titles")
            refresh_matches(change, workers)
            announce("Working out which ids are one paper")
            regrouped = regroup(change)
            self.refused = regrouped.refused
            announce("Linking citations")
            affected = refresh_citations(change, regrouped)
            announce("Indexing papers")
            refresh_standings(change, affected, absent=self._headings.finish())
            announce("Ranking results")
            run_rules(change, workers)
        change.db.executemany(
            "INSERT INTO total VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value + ?2",
            change.totals.items(),
        )
        self.after = self.graph.counts()
        unmatched = self.graph.every(UnmatchedDecision)
        self.unmatched = [node for node in unmatched if node.id not in unmatched_before]
        announce("Saving")

    def _seal(self) -> None:
        db, sources, self.change.unsealed = self.change.db, self.change.unsealed, set()
        if sources:
            db.later(partial(store_checksums, db, sources))
