"""The bundled examples. `examples/README.md` says where their facts come from."""

from pathlib import Path

from citewalk.api.changes import Changed
from citewalk.api.writing.loading import load_found
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.discovery import Found
from citewalk.loaders.input.file import InputFile

EXAMPLES = Path(__file__).resolve().parent / "examples"
DRAFT = EXAMPLES.with_name("draft.tex")


def load_examples(store: Path) -> Changed:
    """Sources are named `example:FILE`, not by path, so any installation's demo replaces them."""
    found = Found()
    for path in sorted(EXAMPLES.iterdir()):
        if path.name != "README.md":
            found.add_file(InputFile(path, f"example:{path.name}"))
    return load_found(SqliteStore(store), found)
