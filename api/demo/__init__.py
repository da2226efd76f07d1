"""The bundled examples. `examples/README.md` says where their facts come from."""

from pathlib import Path

from citewalk.api.changes import Changed
from citewalk.api.loading import load_found
from citewalk.api.progress import Progress
from citewalk.loaders.discovery import Found
from citewalk.loaders.reading import Reading

EXAMPLES = Path(__file__).resolve().parent / "examples"


def load_examples(store: Path) -> Changed:
    """The sources are not named by path, so that another installation replaces them."""
    found = Found()
    for path in sorted(EXAMPLES.iterdir()):
        if path.name != "README.md":
            found.add_file(Reading(path, f"example:{path.name}"))
    return load_found(store, found, Progress())
