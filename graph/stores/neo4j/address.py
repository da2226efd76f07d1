"""Where a Neo4j server is. This module does not import the driver, which is slow to load."""

import re
from dataclasses import dataclass, field

_HOSTED = "https://browser.neo4j.io"


@dataclass(frozen=True)
class Address:
    uri: str = field(repr=False)
    user: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None
    browser: str | None = None

    @property
    def shown(self) -> str:
        """The URI without any password in it."""
        return re.sub(r"^([\w+]+://)?.*@", r"\1", self.uri, flags=re.DOTALL)

    @property
    def host(self) -> str:
        return re.sub(r"^[\w+]+://|(:\d+)?([/?].*)?$", "", self.shown)

    @property
    def browser_url(self) -> str:
        """The Neo4j Browser's URL. Aura servers have none, and use the one that Neo4j hosts."""
        is_secure = "+s" in self.uri.partition(":")[0]
        if self.host.endswith(".neo4j.io"):
            own = _HOSTED
        else:
            own = f"https://{self.host}:7473" if is_secure else f"http://{self.host}:7474"
        root = (self.browser or own).rstrip("/").removesuffix("/browser")
        return f"{root}/" if root == _HOSTED else f"{root}/browser/"
