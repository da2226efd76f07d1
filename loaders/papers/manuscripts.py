"""Reading a paper's files into a `Manuscript`."""

import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.manuscript import Cited, Grid, Manuscript
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.model.text import clean, shorten
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.input.decoding import RefusalError
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.latex import arguments
from citewalk.loaders.papers import bbl, citations, passages, prose, source, tabular
from citewalk.loaders.papers.folders import documents_in, main_file
from citewalk.loaders.papers.pdf import document
from citewalk.loaders.papers.pdf.lines import lines_of
from citewalk.loaders.papers.pdf.marks import Marker
from citewalk.loaders.papers.pdf.pages import body_of
from citewalk.loaders.papers.pdf.passages import passages_of
from citewalk.loaders.papers.pdf.tables import tables_of
from citewalk.loaders.papers.places import MARK, Passage, names_in, places_in
from citewalk.loaders.papers.tex.expansion import expanded

Entries = Iterable[tuple[str, Reference | None]]
_LETTERS_A_PAGE = 100
_DOCUMENT = re.compile(r"\\(?:documentclass|begin\s*{document})")
_ENTRY = re.compile(r"\\(?:bibitem|harvarditem|entry|bib)\b")
_NUMBER = re.compile(r"(?<!\d)\d{0,9}\.\d{1,9}|(?<![\d.])\d{2,9}")
_LIBRARIES = "(?:no)?bibliography|add(?:bibresource|globalbib|sectionbib)"


def read(file: InputFile, paper: str | None, *, is_draft: bool = False) -> Manuscript:
    """Read a source folder, `.tex`, `.bbl` or PDF. `paper` is the id in its name, if any.

    A draft's bad table is reported. Any other paper keeps the places at which it cites.
    """
    if file.path.is_dir():
        main = main_file(file)
        found = _from_latex(file, paper, main, is_draft)
        if names := ", ".join(path.name for path in documents_in(file.path) if path != main):
            file.notes.append(f"{main.name} was read as the paper, and not {names}")
            found.main_file = clean(main.name)
        return found
    if file.starts_with(b"%PDF"):
        return _from_pdf(file, paper)
    if file.path.suffix.lower() == ".tex" or _DOCUMENT.search(file.head):
        return _from_latex(file, paper, file.path, is_draft)
    text = source.Folder(file, None).text(file.path)
    if not bbl.has_entries(text):
        raise file.refusal("it holds no reference that citewalk can read")
    return _manuscript(file, paper, Reference(), _printed(file, text, "it"))


def read_library(file: InputFile) -> Manuscript:
    """Read a `.bib` file as the reference list of a paper that is named after it."""
    from citewalk.loaders.bibliographies.bibtex_entries import by_key
    from citewalk.loaders.bibliographies.bibtex_syntax import Broken, parse

    for broken in (item for item in parse(file.text()) if isinstance(item, Broken)):
        file.skip(f"line {broken.line}", broken.cause)
    entries = by_key([file], None)
    _check_count(file, len(entries))
    return _manuscript(file, None, Reference(), entries.items())


def _printed(file: InputFile, latex: str, name: str) -> list[tuple[str, Reference]]:
    if not bbl.has_entries(latex):
        return []
    if bbl.is_cut_short(latex):
        raise file.refusal(f"{name} is cut short: its list of references has no end")
    _check_count(file, len(_ENTRY.findall(latex)))
    return list(bbl.entries(latex))


def _check_count(file: InputFile, references: int) -> None:
    if references > limits.PAPER_REFERENCES:
        raise file.refusal(f"a paper may have at most {limits.PAPER_REFERENCES:,} references")


def _from_latex(file: InputFile, paper: str | None, main: Path, is_draft: bool) -> Manuscript:
    folder, skipped = source.Folder(file, main.parent), file.tally.skipped
    text = expanded(folder, main)
    body = text.partition("\\begin{document}")[2] or text
    sentences = prose.sentences_of(body)
    front = Reference(
        title=prose.title_of(text) or "",
        authors=prose.authors_of(text),
        abstract=prose.abstract_of(text) or "",
    )
    keys = dict.fromkeys(citations.keys_in(text))
    _check_count(file, len(keys))
    known, is_printed = _entries(folder, main, text, list(keys))
    folder.report_missing()
    for start in citations.unread(body):
        file.skip(f"{start}…", "the keys of this citation cannot be read")
    # What a missing input cites is known only from the printed list.
    is_all_cited = keys.pop("*", 0) is None or (is_printed and (folder.missing_inputs or not keys))
    keys |= dict.fromkeys(known if is_all_cited else ())
    if keys and not known:
        file.skip("its references", "no .bbl or .bib file beside it has them")
    entries = [(key, known.get(key)) for key in keys if known]
    found = _manuscript(file, paper, front, entries)
    found.paper.references_complete &= file.tally.skipped == skipped
    tables = list(tabular.grids(file, body, sentences)) if is_draft else _rows(file, body)
    said = [*passages.of_sentences(sentences), *passages.of_grids(tables)]
    _add_names(found, said)
    found.tables, found.text = tables, prose.roughly(sentences)
    if not is_draft:
        found.numbers = sorted({float(number) for number in _NUMBER.findall(body)})
        _add_places(found, said, passages.as_text)
    return found


def _rows(file: InputFile, body: str) -> list[Grid]:
    """Read the tables. A bad one must not cost the references."""
    try:
        return list(tabular.grids(file.untallied(), body, []))
    except RefusalError as error:
        file.notes.append(f"its tables were not read: {error.cause}")
        return []


def _add_names(found: Manuscript, said: Sequence[Passage]) -> None:
    names = names_in(said, {cited.key: cited.paper.title or "" for cited in found.references})
    for cited in found.references:
        cited.names = names.get(cited.key, [])


def _add_places(found: Manuscript, said: Sequence[Passage], as_text: Callable[[str], str]) -> None:
    places = places_in(said, {cited.key: cited.names for cited in found.references}, as_text)
    for cited in found.references:
        cited.places = places.get(cited.key, [])


def _entries(
    folder: source.Folder, main: Path, text: str, cited: list[str]
) -> tuple[dict[str, Reference], bool]:
    """Return entries by key, and whether a printed list was found. `.bib` files fill its gaps."""
    own, others = folder.find(f"{main.stem}.bbl"), folder.all_with(".bbl")
    path = own or (others[0] if len(others) == 1 and len(documents_in(main.parent)) == 1 else None)
    known = dict(_printed(folder.file, text, "it"))
    if path and not known:
        known = dict(_printed(folder.file, folder.text(path), path.name))
    wanted = None if "*" in cited and not known else set(cited) - known.keys() - {"*"}
    return (known if wanted == set() else _in_libraries(folder, text, wanted) | known), bool(known)


def _in_libraries(folder: source.Folder, text: str, keys: set[str] | None) -> dict[str, Reference]:
    """Read entries from `.bib` files, all of them if `keys` is None. Unused ones may be broken."""
    from citewalk.loaders.bibliographies.bibtex_entries import by_key
    from citewalk.loaders.bibliographies.bibtex_syntax import Broken, parse

    names = (name.strip() for use in arguments(text, _LIBRARIES) for name in use.split(","))
    paths = {name: folder.find(f"{name}.bib", name) for name in dict.fromkeys(names)}
    existing = filter(None, dict.fromkeys(paths.values()))
    texts = {path: folder.unchecked_text(path, limits.DOCUMENT_SIZE) for path in existing}
    if keys is None:  # Lost entries will not show up as unknown keys, so report them here.
        folder.missing_inputs |= {name: None for name, path in paths.items() if not path}
        for path, library in texts.items():
            for broken in (item for item in parse(library) if isinstance(item, Broken)):
                folder.file.skip(f"{path.name}, line {broken.line}", broken.cause)
    found = by_key([folder.file.part(library) for library in texts.values()], keys)
    folder.checked(repr(found))
    return found


def _from_pdf(file: InputFile, paper: str | None) -> Manuscript:
    with tempfile.TemporaryDirectory(prefix="citewalk-") as place, file.binary() as content:
        with Path(place, "paper.pdf").open("wb") as copy:
            copy.write(content.read(limits.PAPER_SIZE))
        if content.read(1):
            raise file.refusal(f"a paper may have at most {limits.PAPER_SIZE >> 20} MB")
        try:
            lines = lines_of(copy.name)
        except InvalidInputError as error:
            raise file.refusal(str(error)[:1].lower() + str(error)[1:].rstrip(".")) from None
    if not lines or sum(len(line.text) for line in lines) < _LETTERS_A_PAGE * (lines[-1].page + 1):
        raise file.refusal("it is a scanned PDF, with no text in it. Use its source, or run OCR")
    body = body_of(lines)
    listed = document.references_of(body, lines.link_targets)
    if not listed:
        file.notes.append("no list of references was found in it")
    entries = {f"reference {number}": entry for number, entry in enumerate(listed, 1)}
    references = ((key, entry.reference) for key, entry in entries.items())
    found = _manuscript(file, paper, document.front_of(lines), references)
    found.is_pdf, said = True, list(passages_of(body, entries))
    _add_names(found, said)
    _add_places(found, said, str)
    found.text = " ".join(MARK.sub("", one.text) for one in said if one.kind == "sentence")
    found.tables, found.unread_tables = tables_of(body, lines.rules, Marker(entries), said)
    found.numbers = sorted({float(n) for line in body for n in _NUMBER.findall(line.text)})
    return found


def _manuscript(
    file: InputFile, paper: str | None, front: Reference, entries: Entries
) -> Manuscript:
    skipped, references = file.tally.skipped, []
    for key, entry in entries:
        if entry is None:
            file.skip(shorten(key), "it is cited, but has no entry that can be read")
            continue
        for record in file.record(key, to_records, file, key, entry)[:1]:
            assert isinstance(record, PaperRecord)
            references.append(Cited(key=key, paper=record))
    own = _own_record(file, paper, front)
    own.references_complete = bool(references) and file.tally.skipped == skipped
    return Manuscript(paper=own, references=references)


def _own_record(file: InputFile, named: str | None, front: Reference) -> PaperRecord:
    """The paper's id comes from --cited-by, else from arXiv's stamp, else from the file's name."""
    given = file.options.cited_by or ("" if front.eprints else named)
    title = front.title or file.options.subject_title or ""
    if not (given or front.eprints or title):
        raise file.refusal(
            "it does not say whose references these are. Give --cited-by PAPER, "
            "or name the file by the paper's arXiv id"
        )
    said = replace(front, title=title, eprints=[] if given else front.eprints)
    [record] = to_records(file, "the paper", replace(said, ids=[given] if given else []))
    assert isinstance(record, PaperRecord)
    return record
