"""Reads a paper's file for `review`, without storing it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model import ids
from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.records import Model, Tally
from citewalk.graph.model.text import clean, count
from citewalk.loaders.input.decoding import RefusalError
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.options import Options
from citewalk.loaders.papers import isolated

_FILE_NAME = re.compile(
    r"(?i)(?!\w+://|url:|arxiv)\D\S*\.(?:tex|bbl|bib|pdf|zip|tar|t?gz)|[.~]*[/\\].*"
)
_NAMED = 10


class Draft(Model):
    manuscript: Manuscript
    notes: list[str]


def is_file_name(name: str) -> bool:
    """Whether the name looks like a path, so that a mistyped one is not looked up as a title."""
    if os.path.isdir(name):
        from citewalk.loaders.papers.folders import papers_in

        return any(papers_in(Path(name))) or os.sep in name
    return os.path.isfile(name) or (bool(_FILE_NAME.fullmatch(name)) and not _is_address(name))


def read_draft(path: Path, name: str | None = None, encoding: str | None = None) -> Draft:
    from citewalk.loaders.papers.formats import one_manuscript

    shown = name or os.path.abspath(path)
    # A draft with no title is named after its file.
    file = InputFile(path, shown, Options(subject_title=clean(Path(shown).name), encoding=encoding))
    try:
        if not path.exists():
            raise file.refusal("there is no such file")
        manuscript = one_manuscript(file)
    except RefusalError as error:
        raise InvalidInputError(clean(f"Cannot review {shown}: {error.cause}.")) from None
    notes = [*file.notes, *(f"{what}: {n:,}" for what, n in (+file.counted).items())]
    notes += _left_out(file.tally)
    return Draft(manuscript=manuscript, notes=[clean(f"{n[0].upper()}{n[1:]}.") for n in notes])


def _left_out(tally: Tally) -> Iterator[str]:
    places = defaultdict(list)
    for problem in tally.problems:
        places[problem.reason].append(problem.place)
    for reason, some in places.items():
        more = f" and {len(some) - _NAMED:,} more" if len(some) > _NAMED else ""
        yield f"not read: {', '.join(some[:_NAMED])}{more} ({reason})"
    if unlisted := tally.skipped + tally.dropped_fields - len(tally.problems):
        yield f"not read: {count(unlisted, 'more part')}"


def read_apart(path: Path, name: str, encoding: str | None = None) -> Draft:
    """Read an untrusted file in a child process, where it cannot stall or crash the server."""
    return Draft.model_validate(isolated.ask(__name__, str(path), name, encoding or ""))


def _is_address(name: str) -> bool:
    try:
        return ids.is_public(ids.normalise(name))
    except ids.BadIdError:
        return False


if __name__ == "__main__":
    isolated.answer(lambda path, *said: read_draft(Path(path), *said).model_dump(mode="json"))
