"""Builds the answer to a write: its counts and its advice."""

from collections.abc import Iterator
from contextlib import suppress

from citewalk.api.changes import Changed
from citewalk.graph.answers.advice import drop_decision
from citewalk.graph.answers.answer import Advice
from citewalk.graph.errors import NoStoreError
from citewalk.graph.model.privacy import short_name
from citewalk.graph.stores.reader import Counts
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.graph.stores.sqlite.write.writer import Writer

_REFUSALS_SHOWN, _DOUBTS_SHOWN = 20, 3


def counts_of(store: SqliteStore) -> Counts:
    with suppress(NoStoreError), store.read() as graph:
        return graph.counts()
    return Counts(0, 0, 0, 0, 0, 0)


def changed_by(writer: Writer, outcome: str | None = None) -> Changed:
    changed = Changed.between(writer.before, writer.after, outcome)
    changed.advise(advice_after(writer))
    return changed


def advice_after(writer: Writer) -> Iterator[Advice]:
    yield from (Advice.of("kept-apart", text) for text in writer.refused[:_REFUSALS_SHOWN])
    if more := len(writer.refused[_REFUSALS_SHOWN:]):
        yield Advice.of("kept-apart", f"{more:,} more pairs of ids were kept apart.")
    if doubts := writer.change.doubts:
        sentences = list(doubts.values())[:_DOUBTS_SHOWN]
        if more := len(doubts) - len(sentences):
            sentences.append(f"The same goes for {more:,} more.")
        sentences.append("If they are two papers, one of the sources gives the wrong id.")
        yield Advice.of("titles-disagree", " ".join(sentences))
    yield from _on_superseded(writer.change.superseded)
    yield from map(drop_decision, writer.unmatched)


def _on_superseded(successors: dict[str, str]) -> Iterator[Advice]:
    for old, new in sorted(successors.items())[:_DOUBTS_SHOWN]:
        finding = (
            f"{short_name(old)} and {short_name(new)} are one paper, "
            f"and its references are those of {short_name(new)} alone. "
            "If they are two papers, load each as the list of a paper of its own."
        )
        yield Advice.of("superseded", finding)
    if more := max(0, len(successors) - _DOUBTS_SHOWN):
        yield Advice.of("superseded", f"The lists of {more:,} more files gave way likewise.")
