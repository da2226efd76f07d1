"""The answers of the commands that change or check the store."""

from pydantic import Field

from citewalk.graph.answers.answer import Answer
from citewalk.graph.model.records import Layout
from citewalk.graph.questions.inventory import SourceItem, Stats
from citewalk.graph.questions.news.subjects import Subject
from citewalk.graph.stores.reader import Counts


class Changed(Answer):
    """What a write did to the store."""

    outcome: str | None = None
    added: Stats = Field(description="The change in each count, which a merge can make negative.")
    stats: Stats
    sources: list[SourceItem] = Field(default_factory=list, description="Those loaded or unloaded.")
    layouts: list[Layout] = Field(default_factory=list, description="How each table was read.")

    @classmethod
    def between(cls, before: Counts, after: Counts, outcome: str | None = None) -> "Changed":
        added = Counts(*(new - old for old, new in zip(before, after, strict=True)))
        return cls(outcome=outcome, added=Stats(**added._asdict()), stats=Stats(**after._asdict()))


class Watched(Changed):
    watched: list[Subject] = Field(description="All that is watched now.")


class Synced(Answer):
    written: int = Field(0, description="Nodes written, each with the relationships that leave it.")
    removed: int = 0


class Verified(Answer):
    sound: bool
    damaged_sources: list[str] = Field(description="The sources that fail their checksum.")
    damaged_parts: list[str] = Field(description="The other parts of the store that are damaged.")
    rebuild_mends: bool


class Copied(Answer):
    file: str
    size: int = Field(description="In bytes.")
