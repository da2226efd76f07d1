"""The `CITEWALK_*` settings."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from citewalk.graph.stores.neo4j.address import Address


@dataclass(frozen=True)
class Settings:
    store: Path
    neo4j: Address | None = None
    services: dict[str, tuple[str | None, str | None]] = field(default_factory=dict, repr=False)
    """For each service, its base URL and its key."""
    allowed_hosts: tuple[str, ...] = ()
    arxiv: str | None = None
    """The base URL for `load arxiv:ID` and `fetch --text`."""

    @classmethod
    def from_environment(cls, store: str | os.PathLike[str] | None = None) -> "Settings":
        return cls(
            store=Path(os.path.expanduser(store or _setting("STORE") or "citewalk.db")),
            neo4j=_neo4j(),
            services={
                "s2": (_setting("S2_URL"), _setting("S2_KEY")),
                "openalex": (_setting("OPENALEX_URL"), _setting("OPENALEX_KEY")),
                "pwc": (_setting("PWC_URL"), None),
            },
            arxiv=_setting("ARXIV_URL"),
            allowed_hosts=tuple((_setting("ALLOWED_HOSTS") or "").replace(",", " ").split()),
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
