"""A paper's page of mlsanity.com: key facts, lists of its citers and references, its abstract."""

import re
from collections.abc import Iterator

from citewalk.graph import limits
from citewalk.graph.model import ids
from citewalk.graph.model.records import Citations, PaperRecord, Record
from citewalk.graph.model.text import fold
from citewalk.loaders import fields
from citewalk.loaders.containers.markdown import (
    COUNT,
    Line,
    Section,
    all_lines,
    outline,
    read_count,
)
from citewalk.loaders.input.file import Format, InputFile

_CITERS = re.compile(r"(?:built on by|cited by|citers|citations|citing papers)\b")
_REFERENCES = re.compile(r"(?:builds? on|built on|references|cites|cited papers)\b")
_PART = re.compile(rf"{COUNT} of {COUNT}|\({COUNT}\)")
_URL = re.compile(r"https?://[^\s<>)\]]+")


def _recognises(file: InputFile) -> bool:
    has_id_line = re.search(r"(?im)^arXiv: *<?\[?http", file.head)
    has_section = re.search(r"(?im)^## +(?:Key facts|Built on by)", file.head)
    return bool(has_id_line and (has_section or "mlsanity.com/paper/" in file.head[:2000]))


def _top(file: InputFile) -> tuple[Section, list[str]]:
    """Return the section under the page's title, and the URLs in it."""
    tops = [section for section in outline(file.text(limits.PAGE_SIZE)) if section.level == 1]
    lines = tops[0].lines if tops else []
    per_line = ([link.url for link in line.links] or _URL.findall(line.text) for line in lines)
    urls = [url for found in per_line for url in found]
    if not _paper_ids(urls):
        raise file.refusal("the page has no title with the paper's address below it")
    return tops[0], urls


def _paper_ids(urls: list[str]) -> list[str]:
    return sorted(filter(ids.is_public, set(fields.valid_ids(urls))), key=ids.preference)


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
    key_facts = [section for section in sections if fold(section.title) == "key facts"]
    facts = " ".join(line.text for line in all_lines(key_facts))
    inner = [section for section in sections if section.level > 1]
    citers = [s for s in inner if _CITERS.match(fold(s.title))]
    references = [s for s in inner if s not in citers and _REFERENCES.match(fold(s.title))]

    def fact(pattern: str) -> str | None:
        return match[1] if (match := re.search(pattern, facts, re.IGNORECASE)) else None

    cited_by = fact(rf"cited by {COUNT}")
    in_heading = _declared(file, citers)
    declared_citers = read_count(cited_by) if cited_by else in_heading
    declared_references = _declared(file, references)
    _check_end(file, sections, lacks_citers=bool(declared_citers) and not citers)

    pairs = []
    for section in (*citers, *references):
        for item in section.items:
            place, key = f"line {item.number}", (section.title, item.markup)
            for other in file.record(place, _listed, file, place, item, key=key):
                assert isinstance(other, PaperRecord)
                pair = other.ids[0], own[0]
                pairs.append(pair if section in citers else pair[::-1])
                yield other
    yield Citations.of(pairs)

    posted = file.optional("key facts", fields.read_date, fact(r"posted on arXiv ([^.;]+)"))
    headed = (section for section in sections if fold(section.title).startswith("abstract"))
    abstract = " ".join(line.text for section in headed for line in section.paragraphs)
    yield fields.lenient(
        file,
        "key facts",
        PaperRecord,
        ids=own,
        title=top.title,
        year=int(posted[:4]) if posted else None,
        date=posted,
        abstract=file.optional("abstract", _whole_prose, abstract),
        declared_citers=declared_citers,
        declared_references=declared_references,
        as_of=file.optional("key facts", fields.read_date, fact(r"data through ([^).;]+)")),
        # The site lists only the references that are in its own map, so a full list is not whole.
        references_complete=file.options.complete
        and sum(len(section.items) for section in references) >= (declared_references or 1),
    )


def _whole_prose(text: str) -> str:
    """The abstract comes last, so an unfinished sentence is the only sign of truncation there."""
    if (text[-1].isalnum() or text[-1] in ",;:(") and "/" not in text.split()[-1]:
        raise ValueError("the abstract stops in mid-sentence; the page may be cut short")
    return text


def _declared(file: InputFile, lists: list[Section]) -> int | None:
    """Read the total in a heading such as "30 of 179". Fewer than 30 items refuse the page."""
    for section in lists:
        if part := _PART.search(section.title):
            listed, shown = len(section.items), read_count(part[1] or part[3])
            if listed < shown:
                cause = f"it lists {listed} of the {shown} papers"
                raise file.refusal(f"the page is cut short: {cause}")
            return read_count(part[2] or part[3])
    return None


def _check_end(file: InputFile, sections: list[Section], *, lacks_citers: bool) -> None:
    last = sections[-1]
    ends_before_citers = lacks_citers and fold(last.title) == "key facts"
    item = last.items[-1].markup if last.items and not last.paragraphs else ""
    ends_in_link = re.search(r"\[[^\]]*$|\([^)]*$", item)
    if last.level == 1 or not last.lines or ends_before_citers or ends_in_link:
        raise file.refusal(f"the page is cut short in “{last.title}”")


def _listed(file: InputFile, place: str, item: Line) -> list[Record]:
    if not item.links:
        raise ValueError("the item has no link to its paper")
    title, url = item.links[0]
    dated = re.search(r"\((\d{4})\)", item.text.removeprefix(title))
    paper, year = ids.normalise(url), dated and int(dated[1])
    return [fields.lenient(file, place, PaperRecord, ids=[paper], title=title, year=year)]


FORMAT = Format("cited-by-page", _recognises, _read, _source_name)
