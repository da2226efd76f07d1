"""Chooses an export's format from its name or the file's extension."""

from pathlib import Path

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.questions.extract import Extract

_SUFFIXES = {".graphml": "graphml", ".bib": "bibtex", "": "tables"}


def export_format(name: str | None, output: Path | None) -> str:
    chosen = name or (_SUFFIXES.get(output.suffix.lower()) if output else "graphml")
    if not chosen or chosen not in (*_SUFFIXES.values(), "neo4j"):
        raise InvalidInputError("The format must be graphml, bibtex, tables or neo4j.")
    if chosen in ("tables", "neo4j") and not output:
        raise InvalidInputError("That format is several files: name a folder for them with -o.")
    return chosen


def contents(part: Extract, name: str) -> str:
    from citewalk.api.present.exports import bibtex, network

    return network.graphml(part) if name == "graphml" else bibtex.of_export(part)
