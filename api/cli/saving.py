"""Saves an answer to the user's files: as a report or table (`-o`), and as BibTeX (`--bib`)."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from citewalk.api.cli.options import Wishes
from citewalk.api.library import Citewalk, save_texts
from citewalk.api.present import terminal
from citewalk.api.present.actions import spelled
from citewalk.api.present.exports import bibtex
from citewalk.api.present.reports import formats
from citewalk.api.present.reports.report import Report
from citewalk.graph.answers.answer import Answer
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.files import explained
from citewalk.graph.questions.papers.bibliography import Bibliography


def save(
    graph: Citewalk, answer: Answer, report_of: Callable[[Any], Report] | None, wishes: Wishes
) -> Callable[[], None]:
    """Write all the files or none. Returns a function that prints what was done."""
    name, output, bib, as_json, force = wishes
    if as_json and name:
        raise InvalidInputError("Give --json or --format, not both.")
    if bib and output and bib.resolve() == output.resolve():
        raise InvalidInputError("--bib and --output must be two files.")
    name = wishes.report_format
    report = report_of and report_of(answer)
    text = answer.model_dump_json(indent=2) if as_json and output else ""
    if report and name and not as_json:
        text = formats.render(report, name, graph.bibliography)
    # A report contains its notes. A table for a paper does not, so they are printed instead.
    notes = list(report.unknown) if report and report.is_table and name and not as_json else []
    texts = {output: text} if output else {}
    if bib:
        is_cited = report and (report.is_table or name == "latex")
        papers = report.cited if report and is_cited else bibtex.papers_in(answer)
        entries = graph.bibliography(*papers)
        texts[bib] = bibtex.of_bibliography(entries, _still_cited(bib, output))
        notes += [] if isinstance(answer, Bibliography) else map(spelled, entries.advice)
    save_texts(graph, texts, force)

    def tell() -> None:
        terminal.print_data("" if output else text)
        terminal.show_notes(notes, stderr=True)
        if texts:
            print(f"Wrote {' and '.join(map(str, texts))}.", file=sys.stderr)

    return tell


def _still_cited(bib: Path, output: Path | None) -> dict[str, str]:
    """The entries of `bib`, by key, that another .tex file next to it or to `output` cites."""
    if not bib.is_file():
        return {}
    folders = {path.resolve().parent for path in (bib, output) if path}
    others = {tex for folder in folders for tex in folder.glob("*.tex") if tex.is_file()}
    others -= {output.resolve()} if output else set()
    with explained(bib):
        texts = [path.read_text("utf-8", "replace") for path in others]
        entries = bibtex.entries_in(bib.read_text("utf-8", "replace"))
    cited = {key for text in texts for key in re.findall(r"(?<=[{, ])[^\s{},]+(?=[,}])", text)}
    return {key: entry for key, entry in entries.items() if key in cited}
