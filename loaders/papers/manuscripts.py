"""Reading a paper's files into a `Manuscript`."""

import re
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.manuscript import Cited, Manuscript
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.model.text import clean, shorten
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.latex import arguments
from citewalk.loaders.papers import bbl, citations, prose, source, tabular
from citewalk.loaders.papers.folders import documents_in, main_file
from citewalk.loaders.papers.pdf import document
from citewalk.loaders.papers.pdf.lines import lines_of
from citewalk.loaders.papers.tex.expansion import expanded

Entries = Iterable[tuple[str, Reference | None]]
_LETTERS_A_PAGE = 100
_DOCUMENT = re.compile(r"\\(?:documentclass|begin\s*{document})")
_ENTRY = re.compile(r"\\(?:bibitem|harvarditem|entry|bib)\b")
_LIBRARIES = "(?:no)?bibliography|add(?:bibresource|globalbib|sectionbib)"


def read(file: InputFile, paper: str | None, *, with_tables: bool = False) -> Manuscript:
    """Read a source folder, `.tex`, `.bbl` or PDF. `paper` is the id in its name, if any."""
    if file.path.is_dir():
        main = main_file(file)
        found = _from_latex(file, paper, main, with_tables)
        if names := ", ".join(path.name for path in documents_in(file.path) if path != main):
            file.notes.append(f"{main.name} was read as the paper, and not {names}")
            found.main_file = clean(main.name)
        return found
    if file.starts_with(b"%PDF"):
        return _from_pdf(file, paper)
    if file.path.suffix.lower() == ".tex" or _DOCUMENT.search(file.head):
        return _from_latex(file, paper, file.path, with_tables)
    text = source.Folder(file, None).text(file.path)
    if not bbl.has_entries(text):
        raise file.refusal("it holds no reference that citewalk can read")
    return _manuscript(file, paper, Reference(), _printed(file, text, "it"), {})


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


def _from_latex(file: InputFile, paper: str | None, main: Path, with_tables: bool) -> Manuscript:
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
    found = _manuscript(file, paper, front, entries, prose.citing_sentences(sentences))
    found.paper.references_complete &= file.tally.skipped == skipped
    if with_tables:
        found.tables, names = list(tabular.grids(file, body, sentences)), prose.cited_names(body)
        found.text = prose.roughly(sentences)
        for cited in found.references:
            cited.names = names.get(cited.key, [])
    return found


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
    entries = document.references_of(lines)
    if not entries:
        file.notes.append("no list of references was found in it")
    numbered = ((f"reference {number}", entry) for number, entry in enumerate(entries, 1))
    found = _manuscript(file, paper, document.front_of(lines), numbered, {})
    found.is_pdf = True
    return found


def _manuscript(
    file: InputFile,
    paper: str | None,
    front: Reference,
    entries: Entries,
    sentences: dict[str, list[str]],
) -> Manuscript:
    skipped, references = file.tally.skipped, []
    for key, entry in entries:
        if entry is None:
            file.skip(shorten(key), "it is cited, but has no entry that can be read")
            continue
        for record in file.record(key, to_records, file, key, entry)[:1]:
            assert isinstance(record, PaperRecord)
            references.append(Cited(key=key, paper=record, sentences=sentences.get(key, [])))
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
