"""The `CITEWALK_*` settings."""

import os
from dataclasses import dataclass
from pathlib import Path

from citewalk.graph.stores.neo4j.address import Address


@dataclass(frozen=True)
class Settings:
    store: Path
    neo4j: Address | None = None

    @classmethod
    def from_environment(cls, store: str | os.PathLike[str] | None = None) -> "Settings":
        return cls(
            store=Path(os.path.expanduser(store or _setting("STORE") or "citewalk.db")),
            neo4j=_neo4j(),
        )


def _neo4j() -> Address | None:
    if not (uri := _setting("NEO4J_URI")):
        return None
    return Address(
        uri=uri,
        user=_setting("NEO4J_USER") or "neo4j",
        password=_setting("NEO4J_PASSWORD") or "",
        database=_setting("NEO4J_DATABASE"),
        browser=_setting("NEO4J_BROWSER"),
    )


def _setting(name: str) -> str | None:
    return os.environ.get(f"CITEWALK_{name}") or None
