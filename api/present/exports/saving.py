"""Choosing an export's format, and writing files for the user."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.questions.extract import Extract

_SUFFIXES = {".graphml": "graphml", ".bib": "bibtex", "": "tables"}


def export_format(name: str | None, output: Path | None) -> str:
    chosen = name or (_SUFFIXES.get(output.suffix.lower()) if output else "graphml")
    if not chosen or chosen not in _SUFFIXES.values():
        raise InvalidInputError("The format must be graphml, bibtex or tables.")
    if chosen == "tables" and not output:
        raise InvalidInputError("Tables are three files: name a folder for them with -o.")
    return chosen


def export(part: Extract, name: str, output: Path | None) -> str | None:
    """Write to `output`, or without one return the text."""
    from citewalk.api.present.exports import bibtex, network, tables

    if name == "tables" and output:
        with writing_to(output):
            tables.write_tables(part, output)
        return None
    text = network.graphml(part) if name == "graphml" else bibtex.bibtex(part)
    if not output:
        return text
    save(text, output)
    return None


def save(text: str, output: Path) -> None:
    with writing_to(output):
        if output.is_file():
            with output.open("rb") as file:
                if file.read(15) == b"SQLite format 3":
                    raise InvalidInputError(f"{output} is a database, and was not overwritten.")
        output.write_text(text, encoding="utf-8")


@contextmanager
def writing_to(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInputError(f"Cannot write {output}: {error.strerror}.") from error
