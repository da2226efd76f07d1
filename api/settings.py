"""The `CITEWALK_*` settings."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    store: Path

    @classmethod
    def from_environment(cls, store: str | os.PathLike[str] | None = None) -> "Settings":
        return cls(store=Path(os.path.expanduser(store or _setting("STORE") or "citewalk.db")))


def _setting(name: str) -> str | None:
    return os.environ.get(f"CITEWALK_{name}") or None
