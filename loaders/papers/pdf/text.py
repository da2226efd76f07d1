"""Joining a PDF's lines into running text, and mending the words and URLs that they split."""

import re
import unicodedata
from collections.abc import Iterable, Set

from citewalk.graph.model.text import clean

_COMPOUND = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*-?")
_ADDRESS = re.compile(r"https?:|\bwww\.|\b10\.\d{4,9}/|(?i:doi: ?10\.|arxiv:\d|\babs/)|^10\.\d*$")
_AFTER_AN_ADDRESS = re.compile(
    r"[(\[⟦]|(?:doi|URL|url|arXiv|https?|[Aa]ccessed)\b|[A-Z][a-z]*[,.:]?$|(?:19|20)\d\d[a-z]?[.,]$"
)
_SPACED_SCHEME = re.compile(r"\b(https?) ?: ?/ ?/ ?")
# BibLaTeX stretches an address by putting space around each of its marks.
_SPACED_ADDRESS = re.compile(
    r"(?:https?://|\b10 \. (?=\d{4}))(?:[^\s]| (?=[./_-] ?\w)|(?<= [./_-]) )+"
)
_SPACED_ARXIV_ID = re.compile(
    r"(?i)arxiv ?(?:: ?|\. ?org ?/ ?(?:abs|pdf) ?/ ?)\d{4} ?\. ?\d{4,5}\b"
)
# Some of TeX's fonts draw an underscore as a rule, which leaves a space in the text.
_SPACED_DOI = re.compile(r"\b10\.(?:1007/978-[\d-]+|1162/[a-z]+ a) \d+\b")


def vocabulary_of(lines: Iterable[str]) -> set[str]:
    """The words that are printed whole, such as "large-scale", in lower case."""
    found, is_divided = set[str](), False
    for line in lines:
        found.update(_COMPOUND.findall(line.lower())[is_divided:])
        is_divided = line.endswith("-")
    return found


def joined(lines: Iterable[str], vocabulary: Set[str] = frozenset()) -> str:
    """
    >>> joined(["Large-", "scale har-", "bours. https://a.exam", "ple/b. 2019"], {"large-scale"})
    'Large-scale harbours. https://a.example/b. 2019'
    """
    parts: list[str] = []
    is_address = False
    for line in lines:
        if parts and parts[-1].endswith("⟧") and line.startswith("⟦"):
            parts[-1], line = parts[-1][:-1], line[1:]
        last, first = parts[-1].rpartition(" ")[2] if parts else "", line.partition(" ")[0]
        is_address = (is_address and last == parts[-1]) or bool(_ADDRESS.search(last))
        is_address = is_address and _continues_address(last, first)
        if is_address or re.search(r"\w[-–]$|^https?$", last):
            if not is_address and _is_divided(last, first, vocabulary):
                parts[-1] = parts[-1][:-1]
        elif parts:
            parts.append(" ")
        parts.append(line)
    return _with_whole_addresses(clean(unicodedata.normalize("NFKC", "".join(parts))))


def _continues_address(last: str, first: str) -> bool:
    if last.endswith((",", ";", ")", "⟧")) or (last.endswith(".") and first[:1].isupper()):
        return last.endswith(".") and bool(re.match(r"[A-Z]+[./\d]\S*\d", first))
    is_unfinished = last.endswith(("-", "_", "=", ":", "//")) or re.search(r"\b10\.$", last)
    return bool(is_unfinished or not _AFTER_AN_ADDRESS.match(first))


def _is_divided(last: str, first: str, vocabulary: Set[str]) -> bool:
    """Whether the hyphen at the end of `last` is there only because the line ended."""
    before, after = _COMPOUND.findall(last.lower()), _COMPOUND.match(first)
    if not (before and before[-1].endswith("-") and after and first[0].islower()):
        return False
    head, tail = before[-1][:-1], after[0].lower()
    if head + tail in vocabulary:
        return True
    are_words = min(len(head), len(tail)) > 3 and {head, tail} <= vocabulary
    # TeX divides a word that has a hyphen only at that hyphen.
    return not (are_words or "-" in head + tail or f"{head}-{tail}" in vocabulary)


def _with_whole_addresses(text: str) -> str:
    text = _SPACED_SCHEME.sub(r"\1://", text)
    for spaced in (_SPACED_ARXIV_ID, _SPACED_ADDRESS):
        text = spaced.sub(lambda found: found[0].replace(" ", ""), text)
    return _SPACED_DOI.sub(lambda found: found[0].replace(" ", "_"), text)
