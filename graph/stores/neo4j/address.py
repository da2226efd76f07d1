"""Where a Neo4j server is. This module does not import the driver, which is slow to load."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    uri: str = field(repr=False)
    user: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None
    browser: str | None = None

    @property
    def shown(self) -> str:
        """The URI without any password that was put into it."""
        return re.sub(r"^([\w+]+://)?.*@", r"\1", self.uri, flags=re.DOTALL)

    @property
    def browser_url(self) -> str:
        host = re.sub(r"^[\w+]+://|(:\d+)?([/?].*)?$", "", self.shown)
        return (self.browser or f"http://{host}:7474").rstrip("/").removesuffix("/browser")
