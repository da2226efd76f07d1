"""A LaTeX document as passages: its sentences, captions and table rows, with their citations."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from citewalk.graph.model.manuscript import Grid
from citewalk.loaders.latex import GROUP
from citewalk.loaders.papers.citations import CITE, keys_of
from citewalk.loaders.papers.places import MARK, Mark, Passage, mark, without_marks
from citewalk.loaders.papers.prose import Sentence, plain

_AS_A_NOUN = re.compile(r"\\(?:[cC]itet|[cC]iteauthor|citeA|newcite|[tT]extcites?)\b")
_FOOTNOTE = re.compile(rf"\\footnote\s*({GROUP})")
_CROSS_REFERENCE = re.compile(rf"\\\w*ref\*?{GROUP}")


def of_sentences(sentences: Iterable[Sentence]) -> Iterator[Passage]:
    for kind, section, latex in sentences:
        marks: list[Mark] = []

        def marked(use: re.Match[str], marks: list[Mark] = marks) -> str:
            marks.append(Mark(keys_of(use), bool(_AS_A_NOUN.match(use[0]))))
            return mark(len(marks) - 1)

        yield Passage(kind, section, CITE.sub(marked, without_marks(latex)), marks)


def of_grids(grids: Iterable[Grid]) -> Iterator[Passage]:
    for grid in grids:
        table = ": ".join(filter(None, (grid.name, grid.caption)))
        for number, row in enumerate(grid.rows):
            texts, marks = [], list[Mark]()
            for cell, spanned in groupby(zip(row, grid.rows[0], strict=True), lambda pair: pair[0]):
                texts.append(without_marks(cell.text) + mark(len(marks)) * bool(cell.cites))
                column = next(spanned)[1].text if number else ""
                marks += [Mark(cell.cites, column=column)] if cell.cites else []
            yield Passage("row", grid.section, " | ".join(filter(None, texts)), marks, table)


def as_text(latex: str) -> str:
    """Convert a passage. A footnote is dropped, unless it cites."""
    kept = _FOOTNOTE.sub(lambda note: f" ({note[1]})" if MARK.search(note[1]) else "", latex)
    return plain(_CROSS_REFERENCE.sub("…", kept))
