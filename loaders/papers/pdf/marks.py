"""Finds the citations in a PDF's text: "[3, 5–7]", "[HZ16]", "(He et al., 2016a)", "He (2016)"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from citewalk.graph.model.person_names import surname
from citewalk.graph.model.text import squash, words
from citewalk.loaders.papers.pdf.document import Entry
from citewalk.loaders.papers.places import MARK, Mark, mark, without_marks

_BRACKETS = re.compile(r"\[([^\[\]]{1,400})\](?: ?[–-] ?\[(\d{1,4})\])?")
_RANGE = re.compile(r"(\d{1,4}) ?[–-]+ ?(\d{1,4})")
_LONGEST_RANGE = 30
_NAME = r"(?:(?:[vV][ao]n|[dD]e[rnl]?|[dD][aiu]|[lL][ae]) ){0,2}[^\W\d_a-z][\w’'-]{0,40}"
_YEAR = r"(?:19|20)\d\d[a-z]?\b"
_AUTHOR_YEAR = re.compile(
    rf"(?<![\w’'-])(?P<names>{_NAME}(?:(?:, {_NAME}){{0,5}},? (?:and|&) {_NAME}(?: {_NAME})?)?)"
    rf"(?P<others>,? et\.? ?al\.?)?,? ?(?P<open>[(\[])?"
    rf"(?P<years>{_YEAR}(?:[,;] ?(?:{_YEAR}|[a-z](?=[,;)\]]))){{0,20}})(?(open)[)\]])"
)
_ENCLOSED = re.compile(rf"[(\[]((?:{MARK.pattern}[,; ]*+)++)[)\]]")


class Marker:
    """Replaces citations with marks. One that could mean several entries is left as it is."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self._entries = entries
        self._labelled = defaultdict[str, list[str]](list)
        self._dated = defaultdict[tuple[str, str], list[str]](list)
        for key, entry in entries.items():
            if entry.label:
                self._labelled[_label(entry.label)].append(key)
            for first in entry.reference.authors[:1] if entry.reference else ():
                for year in set(re.findall(_YEAR, entry.text)):
                    self._dated[_last_word(surname(first)), year].append(key)

    def marked(self, text: str) -> tuple[str, list[Mark]]:
        marks: list[Mark] = []

        def replaced(found: re.Match[str], keys: list[str], is_noun: bool = False) -> str:
            marks.extend([Mark(keys, is_noun)] if keys else [])
            return mark(len(marks) - 1) if keys else found[0]

        text = _BRACKETS.sub(lambda m: replaced(m, self._by_label(m)), without_marks(text))
        text = _AUTHOR_YEAR.sub(lambda m: replaced(m, [*self._by_name(m)], bool(m["open"])), text)
        return _ENCLOSED.sub(r"\1", text), marks

    def _by_label(self, found: re.Match[str]) -> list[str]:
        """Every part must be a label, so that the interval [0, 1] cites nothing."""
        labels: list[str] = []
        for part in re.split("[,;]", found[1] + (f"-{found[2]}" if found[2] else "")):
            ends = _RANGE.fullmatch(part.strip())
            if ends and 0 < int(ends[2]) - int(ends[1]) <= _LONGEST_RANGE:
                labels += map(str, range(int(ends[1]), int(ends[2]) + 1))
            elif not (labels and re.match(r" ?(?:pp?\.|[A-Z][a-z]+\.? ?\d)", part)):
                labels.append(_label(part))
        meant = [self._labelled.get(label, []) for label in labels]
        return [keys[0] for keys in meant if len(keys) == 1] if all(meant) else []

    def _by_name(self, found: re.Match[str]) -> Iterator[str]:
        names, year = [*map(_last_word, re.split(r",? (?:and|&) |, ", found["names"]))], ""
        for said in re.split("[,;] ?", found["years"]):
            year = said if said[0].isdecimal() else year[:4] + said
            keys = self._dated.get((names[0], year), [])
            if len(keys) > 1:
                keys = [key for key in keys if self._fits(key, names, bool(found["others"]))]
            yield from keys if len(keys) == 1 else ()

    def _fits(self, key: str, names: list[str], has_others: bool) -> bool:
        reference = self._entries[key].reference
        assert reference
        authors = [_last_word(surname(author)) for author in reference.authors]
        return (len(authors) > 2 or reference.more_authors) if has_others else authors == names


def _label(text: str) -> str:
    return squash(text) if not text.strip().isdecimal() else text.strip()


def _last_word(name: str) -> str:
    return "".join(words(name)[-1:])
