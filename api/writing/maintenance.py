"""Verifies a store, and copies it to a file or a Neo4j import, while it is in use."""

import os
import shlex
import tempfile
from pathlib import Path

from citewalk.api.changes import Copied, Verified
from citewalk.graph import files
from citewalk.graph.answers.answer import Action, Advice
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.text import clean
from citewalk.graph.stores.sqlite.store import SqliteStore


def verify(store: SqliteStore) -> Verified:
    with tempfile.TemporaryDirectory(prefix="citewalk-") as folder:
        sources, parts, can_rebuild = store.verify(Path(folder, "copy.db"))
    names = [clean(name) for name in sources]
    answer = Verified(
        sound=not names and not parts,
        damaged_sources=names,
        damaged_parts=parts,
        rebuild_mends=can_rebuild and bool(parts),
    )
    if answer.rebuild_mends:
        answer.advise([Advice.of("rebuild-mends", "The records are whole.", Action.of("rebuild"))])
    elif names and not parts:
        finding = "A rebuild cannot mend records. Restore a copy, or load those sources again."
        answer.advise([Advice.of("records-damaged", finding)])
    elif parts:
        finding = (
            "A rebuild would not mend it. Restore a copy, or load the sources into a new store."
        )
        answer.advise([Advice.of("beyond-rebuild", finding)])
    return answer


def copy(store: SqliteStore, path: Path) -> Copied:
    """Copy to a temporary name and then rename, so that no partial copy is left."""
    with files.explained(path), files.draft_for(path) as draft:
        if os.path.lexists(path):
            raise InvalidInputError(f"{path} exists, and was not overwritten.")
        store.copy(draft)
        draft.rename(path)
    return Copied(file=str(path), size=path.stat().st_size)


def export_import(store: SqliteStore, folder: Path) -> str:
    """Write a new folder under a temporary name. Returns the command that imports it."""
    from citewalk.graph.stores.neo4j.importing import write_import

    with files.explained(folder), files.draft_for(folder) as draft:
        if os.path.lexists(folder) and not (folder.is_dir() and not any(folder.iterdir())):
            raise InvalidInputError(f"{folder} exists, and was not overwritten.")
        draft.mkdir()
        with store.history() as history:
            arguments = write_import(history, draft, store.progress)
        draft.replace(folder.resolve())
    return (
        "# For a database that does not exist yet. Then start Neo4j, and run `citewalk sync`.\n"
        f"cd {shlex.quote(str(folder))} && neo4j-admin {shlex.join([*arguments, '--', 'neo4j'])}\n"
    )
