"""RIS, Web of Science's plain text and PubMed's format: a tag and a value a line.

rispy loses an entry that lacks its `ER` line, so it is given one entry at a time.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import dropwhile

from rispy import TAG_KEY_MAPPING, RisParser, WokParser

from citewalk.graph.model.person_names import organisation
from citewalk.graph.model.records import Record
from citewalk.loaders.bibliographies.author_lists import family_first, initials_last
from citewalk.loaders.bibliographies.reference import Reference, split_references, to_records
from citewalk.loaders.bibliographies.titles import without_tex
from citewalk.loaders.input.file import Format, InputFile

_TAG = re.compile(r"(?m)^[A-Z][A-Z\d]{1,3}\b")
_LOOSE_TAG = re.compile(r"(?m)^[ \t]{0,8}([A-Z][A-Z\d])[ \t\xa0]{1,4}[-–—](?:[ \t\xa0]|$)")
_PMID_TAGS = {"pubmed": "AN", "medline": "AN", "nlm": "AN", "scopus": "C2", "embase": "C5"}
_END = re.compile(r"(?m)^ER(?: *-.*| *)$")


class _PubMedParser(RisParser):  # type: ignore[misc]
    START_TAG = "PMID"

    def parse_line(self, line: str) -> tuple[str | None, str]:
        has_tag = line[4:5] == "-" and line[:1].isupper()
        return (line[:4].strip(), line[5:].strip()) if has_tag else (None, line.strip())


class Tags(dict[str, list[str]]):
    """Maps each tag of an entry to its lines."""

    def some(self, *tags: str) -> list[str]:
        return [line for tag in tags for line in self.get(tag, ()) if line]

    def first(self, *tags: str) -> str:
        return next(iter(self.some(*tags)), "")

    def text(self, *tags: str) -> str:
        """Join the lines of the first of these tags that the entry has."""
        return next(filter(None, (" ".join(dict.fromkeys(self.some(tag))) for tag in tags)), "")


@dataclass(frozen=True)
class _Dialect:
    parser: type[RisParser]
    start: re.Pattern[str]
    meaning: Callable[[Tags], Reference]
    tidied: Callable[[str], str] = str
    ends_with_er: bool = True

    def format(self, name: str) -> Format:
        return Format(name, self._recognises, self._read, lists_papers=True)

    def _recognises(self, file: InputFile) -> bool:
        return bool(self.start.search(self.tidied(file.head[:5000])))

    def _read(self, file: InputFile) -> Iterator[Record]:
        above, *entries = self.start.split(self.tidied(file.text()))
        if self.ends_with_er and entries and not _END.search(entries[-1]):
            raise file.refusal("it is cut short: its last entry has no ER line")
        line = above.count("\n") + 1
        self._report_stray(file, 1, above)
        for text in entries:
            place, (body, *after) = f"line {line}", _END.split(text, maxsplit=1)
            yield from file.record(place, self._entry, file, place, body, key=hash(body.strip()))
            self._report_stray(file, line + body.count("\n"), "".join(after))
            line += text.count("\n")

    def _report_stray(self, file: InputFile, line: int, between: str) -> None:
        for number, text in enumerate(between.split("\n"), line):
            if text.startswith(("TI ", "T1 ")):
                start = self.parser.START_TAG
                file.skip(f"line {number}", f"its entry does not begin with {start}")

    def _entry(self, file: InputFile, place: str, text: str) -> list[Record]:
        tags = {tag: tag for tag in _TAG.findall(text)}
        parser = self.parser(
            mapping=tags,
            list_tags=tags.keys() - {self.parser.START_TAG},
            delimiter_tags_mapping={"UR": ";"},
            skip_unknown_tags=True,
        )
        [said] = parser.parse(f"{text}\nER  - \n")
        lines = {tag: [value] if isinstance(value, str) else value for tag, value in said.items()}
        return to_records(file, place, self.meaning(Tags(lines)))


def _tidied(ris: str) -> str:
    """Web pages and word processors change the spaces and the dash after a tag."""
    return _LOOSE_TAG.sub(lambda tag: f"{tag[1]}  - " if tag[1] in TAG_KEY_MAPPING else tag[0], ris)


def _ris(said: Tags) -> Reference:
    notes, cited = said.some("N1"), _scopus_references(said.some("N1"))
    return Reference(
        title=without_tex(said.text("TI", "T1", *["BT"] * (said.first("TY") == "BOOK"))),
        volume=said.first("VL") if said.first("TY") in ("BOOK", "EDBOOK") else "",
        pages=said.first("SP"),
        authors=family_first(said.some("AU") or said.some("A1")),
        date=said.first("PY", "Y1", "DA"),
        venue=said.text("JO", "T2", "JF", "J2", "JA", "BT"),
        abstract=said.text("AB", "N2"),
        doi=said.first("DO", "DI"),
        pmid=_pmid(said),
        eprints=said.some("AN", "IS", "VL", "M1"),
        urls=said.some("UR", "L1", "L2", "LK"),
        remarks=[note for note in notes if note not in cited] + said.some("SP", "L3", "M3"),
        cited=split_references(" ".join(cited)),
    )


def _pmid(said: Tags) -> str:
    """Dimensions writes a PMID as "123 [PMID]". Each other database has its own tag for it."""
    labelled = (text.removesuffix("[PMID]") for text in said.some(*said) if text.endswith("[PMID]"))
    tag = _PMID_TAGS.get(said.first("DB", "DP").lower(), "PM")
    candidates = map(str.strip, (*labelled, said.first(tag)))
    return next(filter(str.isdecimal, candidates), "")


def _scopus_references(notes: list[str]) -> list[str]:
    """Scopus puts references in a note of many lines. All but the last end in a semicolon."""
    lines = list(dropwhile(lambda note: not note.startswith("References: "), notes))
    return lines[: next((n for n, line in enumerate(lines, 1) if line[-1] != ";"), None)]


def _web_of_science(said: Tags) -> Reference:
    return Reference(
        title=said.text("TI"),
        authors=family_first(said.some("AF") or said.some("AU"))
        + list(map(organisation, said.some("CA", "GP"))),
        date=said.first("PY", "EA"),
        venue=said.text("SO"),
        abstract=said.text("AB"),
        doi=said.first("DI"),
        pmid=said.first("PM"),
        eprints=said.some("UT"),
        cited=said.some("CR"),
        cited_count=said.first("NR"),
    )


def _pubmed(said: Tags) -> Reference:
    dois = (text.removesuffix(" [doi]") for text in said.some("AID", "LID") if "[doi]" in text)
    return Reference(
        title=said.text("TI", "BTI").removesuffix("."),
        authors=(family_first(said.some("FAU")) or initials_last(said.some("AU")))
        + list(map(organisation, said.some("CN"))),
        date=said.first("DP")[:4],
        venue=said.text("JT", "TA", "BTI"),
        abstract=said.text("AB"),
        doi=next(dois, ""),
        pmid=said.first("PMID"),
    )


RIS = _Dialect(RisParser, re.compile(r"(?m)^(?=TY  - )"), _ris, _tidied).format("ris")
WEB_OF_SCIENCE = _Dialect(
    WokParser, re.compile(r"(?m)^(?=PT [A-Z] *\n[A-Z][A-Z\d] )"), _web_of_science
).format("wos-text")
PUBMED = _Dialect(
    _PubMedParser, re.compile(r"(?m)^(?=PMID- )"), _pubmed, ends_with_er=False
).format("pubmed")
