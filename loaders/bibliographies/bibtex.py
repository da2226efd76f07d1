"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from citewalk.graph import limits
from citewalk.graph.model.records import Record
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.input.file import Format, InputFile

_ENTRY = re.compile(r"(?m)^\s{0,8}@[A-Za-z]+\s*[{(]\s*[^\s,=]*\s*[,=]")
_COMMENT = re.compile(r"(?m)^[ \t]*%.*")  # The parser would take one for part of the next field.
_LATEX = LatexNodes2Text()

for _library in ("bibtexparser", "pylatexenc"):  # What they would print is in our own report.
    logging.getLogger(_library).addHandler(logging.NullHandler())


def _recognises(file: InputFile) -> bool:
    """A README may quote an entry or two, but it does so below its prose."""
    above, *entries = _ENTRY.split(file.head)
    prose = [line for line in above.splitlines() if line.strip() and line.lstrip()[0] not in "%@"]
    is_library = len(prose) <= 3 or len(entries) >= 5
    return bool(entries) and is_library and "```" not in above


def _read(file: InputFile) -> Iterator[Record]:
    blocks = parse_string(_COMMENT.sub("", file.text())).blocks
    for block in blocks:
        place = f"line {(block.start_line or 0) + 1}"
        # An entry whose key or field is repeated is set aside by the parser, but is whole.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if isinstance(entry, Entry):
            said = {
                f.key.lower(): _unwrapped(str(f.value), entry is not block) for f in entry.fields
            }
            key = hash(tuple(sorted(said.items())))
            yield from file.record(f"{place} ({entry.key})", _entry, file, place, said, key=key)
        elif isinstance(block, ParsingFailedBlock) and not (block.raw or "").lower().startswith(
            "@string"
        ):
            if block is blocks[-1] and not (block.raw or "").rstrip().endswith("}"):
                raise file.refusal(f"it is cut short in the entry at {place}")
            file.skip(place, "the entry is broken: look for an unclosed brace or quote")


def _unwrapped(value: str, is_raw: bool) -> str:
    return value[1:-1] if is_raw and value[:1] + value[-1:] in ("{}", '""') else value


def _entry(file: InputFile, place: str, said: dict[str, str]) -> list[Record]:
    def some(*names: str) -> list[str]:
        return [said[name] for name in names if name in said]

    def first(*names: str) -> str:
        return next(filter(None, some(*names)), "")

    # Names are split first, while braces still protect "{Barnes and Noble}".
    names = split_multiple_persons_names(" ".join(first("author").split()))
    reference = Reference(
        title=_decoded(first("title")),
        authors=[_decoded(name) for name in names],
        date=first("year", "date"),
        venue=_decoded(first("journal", "journaltitle", "booktitle")),
        abstract=_decoded(first("abstract")),
        doi=first("doi"),
        pmid=first("pmid"),
        eprints=some("eprint", "arxiv", "arxivid", "eid", "number", "volume"),
        urls=some("url", "ee", "howpublished", "pdf", "link", "eprint"),
        remarks=some("note", "pages", "howpublished", "publisher"),
    )
    return to_records(file, place, reference)


def _decoded(latex: str) -> str:
    if "\\" not in latex or len(latex) > limits.TITLE_LENGTH * 5:
        return re.sub(r"[{}$]", "", latex).replace("~", " ")
    try:
        return str(_LATEX.latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex)))
    except (LookupError, TypeError, AttributeError, RecursionError):
        return latex  # pylatexenc fails in these ways on a macro that lacks its argument.


FORMAT = Format("bibtex", _recognises, _read, lists_papers=True)
