"""A paper's page of mlsanity.com: key facts, lists of its citers and references, its abstract."""

import re
from collections.abc import Iterator
from contextlib import suppress

from citewalk.graph import limits
from citewalk.graph.model import ids
from citewalk.graph.model.records import Citations, PaperRecord, Record
from citewalk.graph.model.text import fold
from citewalk.loaders import fields
from citewalk.loaders.containers.markdown import Line, Section, all_lines, outline, read_count
from citewalk.loaders.input.file import Format, InputFile

_COUNT = r"(\d[\d,]{0,10})"
_CITERS = re.compile(r"(?:built on by|cited by|citers|citations|citing papers)\b")
_REFERENCES = re.compile(r"(?:builds? on|built on|references|cites|cited papers)\b")
_PART = re.compile(rf"{_COUNT} of {_COUNT}|\({_COUNT}\)")
_URL = re.compile(r"https?://[^\s<>)\]]+")


def _recognises(file: InputFile) -> bool:
    has_id_line = re.search(r"(?im)^arXiv: *<?\[?http", file.head)
    has_section = re.search(r"(?im)^## +(?:Key facts|Built on by)", file.head)
    return bool(has_id_line and (has_section or "mlsanity.com/paper/" in file.head[:2000]))


def _top(file: InputFile) -> tuple[Section, list[str]]:
    """The title's section, and the addresses in it."""
    tops = [section for section in outline(file.text(limits.PAGE_SIZE)) if section.level == 1]
    lines = tops[0].lines if tops else []
    urls = [
        url
        for line in lines
        for url in [link.url for link in line.links] or _URL.findall(line.text)
    ]
    if not _paper_ids(urls):
        raise file.refusal("the page has no title with the paper's address below it")
    return tops[0], urls


def _paper_ids(urls: list[str]) -> list[str]:
    found = set()
    for url in urls:
        with suppress(ids.BadIdError):
            found.add(ids.normalise(url))
    return sorted(filter(ids.is_public, found), key=ids.preference)


def _source_name(file: InputFile) -> str:
    _, urls = _top(file)
    name = next((url for url in urls if "mlsanity.com" in url), urls[0])
    lines = all_lines(outline(file.text()))
    page = next((m[1] for line in lines if (m := re.match(r"Page (\d+) of \d", line.text))), "1")
    return name if page == "1" else f"{name}?page={page}"


def _read(file: InputFile) -> Iterator[Record]:
    top, urls = _top(file)
    own = _paper_ids(urls)
    sections = outline(file.text())
    facts = " ".join(
        line.text for s in sections if fold(s.title) == "key facts" for line in s.lines
    )
    citers = [s for s in sections if s.level > 1 and _CITERS.match(fold(s.title))]
    references = [
        s for s in sections if s.level > 1 and s not in citers and _REFERENCES.match(fold(s.title))
    ]

    def fact(pattern: str) -> str | None:
        return match[1] if (match := re.search(pattern, facts, re.IGNORECASE)) else None

    cited_by = fact(rf"cited by {_COUNT}")
    in_heading = _declared(file, citers)
    declared_citers = read_count(cited_by) if cited_by else in_heading
    declared_references = _declared(file, references)
    _check_end(file, sections, lacks_citers=bool(declared_citers) and not citers)

    pairs = []
    for section in (*citers, *references):
        for item in section.items:
            place = f"line {item.number}"
            for other in file.record(
                place, _listed, file, place, item, key=(section.title, item.markup)
            ):
                assert isinstance(other, PaperRecord)
                pairs.append(
                    (other.ids[0], own[0]) if section in citers else (own[0], other.ids[0])
                )
                yield other
    yield Citations.of(pairs)

    posted = file.optional("key facts", fields.read_date, fact(r"posted on arXiv ([^.;]+)"))
    abstract = [
        p.text for s in sections if fold(s.title).startswith("abstract") for p in s.paragraphs
    ]
    yield fields.lenient(
        file,
        "key facts",
        PaperRecord,
        ids=own,
        title=top.title,
        year=int(posted[:4]) if posted else None,
        date=posted,
        abstract=file.optional("abstract", _whole_prose, " ".join(abstract)),
        declared_citers=declared_citers,
        declared_references=declared_references,
        as_of=file.optional("key facts", fields.read_date, fact(r"data through ([^).;]+)")),
        # The site lists only the references that are in its own map, so a full list is not whole.
        references_complete=file.options.complete
        and sum(len(section.items) for section in references) >= (declared_references or 1),
    )


def _whole_prose(text: str) -> str:
    """The abstract ends the page, and nothing after it would show that the page was cut there."""
    if (text[-1].isalnum() or text[-1] in ",;:(") and "/" not in text.split()[-1]:
        raise ValueError("the abstract stops in mid-sentence; the page may be cut short")
    return text


def _declared(file: InputFile, lists: list[Section]) -> int | None:
    """The total in a heading such as "30 of 179", whose first number the list must meet."""
    for section in lists:
        if part := _PART.search(section.title):
            shown = read_count(part[1] or part[3])
            if len(section.items) < shown:
                listed = len(section.items)
                raise file.refusal(
                    f"the page is cut short: it lists {listed} of the {shown} papers"
                )
            return read_count(part[2] or part[3])
    return None


def _check_end(file: InputFile, sections: list[Section], *, lacks_citers: bool) -> None:
    last = sections[-1]
    ends_early = (
        last.level == 1 or not last.lines or (lacks_citers and fold(last.title) == "key facts")
    )
    in_mid_item = (
        last.items
        and not last.paragraphs
        and re.search(r"\[[^\]]*$|\([^)]*$", last.items[-1].markup)
    )
    if ends_early or in_mid_item:
        raise file.refusal(f"the page is cut short in “{last.title}”")


def _listed(file: InputFile, place: str, item: Line) -> list[Record]:
    if not item.links:
        raise ValueError("the item has no link to its paper")
    title, url = item.links[0]
    year = re.search(r"\((\d{4})\)", item.text.removeprefix(title))
    paper = ids.normalise(url)
    return [
        fields.lenient(
            file, place, PaperRecord, ids=[paper], title=title, year=year and int(year[1])
        )
    ]


FORMAT = Format("cited-by-page", _recognises, _read, _source_name)
