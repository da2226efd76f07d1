"""From a paper's files to its `Manuscript`."""

import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.manuscript import Cited, Manuscript
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.model.text import shorten
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.latex import arguments
from citewalk.loaders.papers import bbl, pdf, prose, source, tabular
from citewalk.loaders.papers.folders import main_files
from citewalk.loaders.papers.pdf_lines import lines_of

Entries = Iterable[tuple[str, Reference | None]]
_LETTERS_A_PAGE = 100


def read(file: InputFile, paper: str | None, *, with_tables: bool = False) -> Manuscript:
    """Of a source folder, a `.tex`, a `.bbl` or a PDF. `paper` is its id, if its name gave one."""
    if file.path.is_dir():
        main, *others = main_files(file.path)
        if names := ", ".join(other.name for other in others[:5]):
            file.notes.append(f"{main.name} was read as the paper, and not {names}")
        return _from_latex(file, paper, main, with_tables)
    if file.starts_with(b"%PDF"):
        return _from_pdf(file, paper)
    if file.path.suffix.lower() == ".tex" or "\\begin{document}" in file.head:
        return _from_latex(file, paper, file.path, with_tables)
    text = source.Folder(file, None).text(file.path)
    if not bbl.has_entries(text):
        raise file.refusal("it holds no reference that citewalk can read")
    if bbl.is_cut_short(text):
        raise file.refusal("it is cut short: its list of references has no end")
    return _manuscript(file, paper, Reference(), bbl.entries(text), {})


def _from_latex(file: InputFile, paper: str | None, main: Path, with_tables: bool) -> Manuscript:
    folder = source.Folder(file, main.parent)
    text = source.expanded(folder, main)
    body = text.partition("\\begin{document}")[2] or text
    sentences = prose.sentences_of(body)
    front = Reference(
        title=prose.title_of(text) or "",
        authors=prose.authors_of(text),
        abstract=prose.abstract_of(text) or "",
    )
    keys = dict.fromkeys(prose.keys_in(body))
    known, is_printed = _entries(folder, main, text, list(keys))
    if folder.missing:
        file.notes.append(f"these inputs are not in its folder: {', '.join(folder.missing[:5])}")
    # What a missing input cites is known only from the printed list.
    is_all_cited = keys.pop("*", 0) is None or (is_printed and (folder.missing or not keys))
    keys |= dict.fromkeys(known if is_all_cited else ())
    if keys and not known:
        file.notes.append("it has no .bbl or .bib file beside it, so its references are not known")
    entries = [(key, known.get(key)) for key in keys if known]
    found = _manuscript(file, paper, front, entries, prose.citing_sentences(sentences))
    found.paper.references_complete &= is_printed or not folder.missing
    if with_tables:
        found.tables, names = list(tabular.grids(body, sentences)), prose.cited_names(body)
        found.text = prose.roughly(sentences)
        for cited in found.references:
            cited.names = names.get(cited.key, [])
    return found


def _entries(
    folder: source.Folder, main: Path, text: str, cited: list[str]
) -> tuple[dict[str, Reference], bool]:
    """By key, and whether they are from a printed list. The library has what that list lacks."""
    own, others = folder.find(f"{main.stem}.bbl"), folder.all_with(".bbl")
    path = own or (others[0] if len(others) == 1 and len(main_files(main.parent)) == 1 else None)
    printed = text if bbl.has_entries(text) else folder.text(path) if path else ""
    known = dict(bbl.entries(printed))
    if set(cited) <= known.keys():
        return known, bool(known)
    from citewalk.loaders.bibliographies.bibtex_entries import by_key

    names = (n for use in arguments(text, "bibliography|addbibresource") for n in use.split(","))
    paths = filter(None, (folder.find(f"{name.strip()}.bib", name) for name in names))
    library = [InputFile(path, path.name, folder.file.options) for path in paths]
    wanted = None if "*" in cited and not known else set(cited) - known.keys()
    return by_key(library, wanted) | known, bool(known)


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
    entries = pdf.references_of(lines)
    if not entries:
        file.notes.append("no list of references was found in it")
    numbered = ((f"reference {number}", entry) for number, entry in enumerate(entries, 1))
    found = _manuscript(file, paper, pdf.front_of(lines), numbered, {})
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
        if "\N{REPLACEMENT CHARACTER}" in entry.title + "".join(entry.authors):
            file.counted["references with a letter in another encoding; see --encoding"] += 1
        for record in file.record(key, to_records, file, key, entry)[:1]:
            assert isinstance(record, PaperRecord)
            references.append(Cited(key=key, paper=record, sentences=sentences.get(key, [])))
    own = _own_record(file, paper, front)
    own.references_complete = bool(references) and file.tally.skipped == skipped
    return Manuscript(paper=own, references=references)


def _own_record(file: InputFile, named: str | None, front: Reference) -> PaperRecord:
    """The user's word for its id goes before its stamp, and that before its file's name."""
    given = file.options.cited_by or ("" if front.eprints else named)
    title = front.title or file.options.subject_title or ""
    if not (given or front.eprints or title):
        raise file.refusal(
            "it does not say whose references these are. Give --cited-by PAPER, "
            "or name the file by the paper's arXiv id"
        )
    said = replace(
        front, title=title[: limits.TITLE_LENGTH], eprints=[] if given else front.eprints
    )
    [record] = to_records(file, "the paper", replace(said, ids=[given] if given else []))
    assert isinstance(record, PaperRecord)
    return record
