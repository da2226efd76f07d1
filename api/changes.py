"""What a write answers."""

from collections.abc import Sequence

from pydantic import Field

from citewalk.graph.questions.answers import Answer, Taken
from citewalk.graph.questions.inventory import SourceItem, Stats
from citewalk.graph.stores.reader import Counts
from citewalk.graph.stores.sqlite.write.writer import Writer


class Changed(Answer):
    """What a write did to the store."""

    outcome: str | None = None
    added: Stats = Field(description="The change in each count, which a merge can make negative.")
    stats: Stats
    sources: list[SourceItem] = Field(default_factory=list, description="Loaded or unloaded.")

    @classmethod
    def between(cls, before: Counts, after: Counts, notes: list[str]) -> "Changed":
        added = Counts(*(new - old for old, new in zip(before, after, strict=True)))
        return cls(added=Stats(**added._asdict()), stats=Stats(**after._asdict()), notes=notes)

    @classmethod
    def by(
        cls, writer: Writer, outcome: str | None = None, taken: Sequence[Taken] = ()
    ) -> "Changed":
        refused = writer.refused[:20]
        if more := len(writer.refused) - len(refused):
            refused.append(f"{more:,} more pairs of ids were kept apart.")
        if doubts := list(writer.change.doubts.values()):
            rest = f" The same goes for {len(doubts) - 3:,} more." * (len(doubts) > 3)
            advice = "If they are two papers, one of the sources gives the wrong id."
            if any(paper.startswith("id:") for paper in writer.change.doubts):
                advice = "If they are two papers, give them different ids, such as mine:1 for 1."
            refused.append(f"{' '.join(doubts[:3])}{rest} {advice}")
        changed = cls.between(writer.before, writer.after, refused)
        changed.outcome, changed.taken_for = outcome, list(taken)
        return changed
