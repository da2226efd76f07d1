"""A `.bbl` file or a `thebibliography`: the entries that BibTeX printed, in any style."""

import re
from collections.abc import Iterator
from itertools import islice

from citewalk.loaders.bibliographies.reference import Reference
from citewalk.loaders.latex import GROUP, without_comments
from citewalk.loaders.papers import bbl_fields
from citewalk.loaders.papers.bbl_macros import as_printed, expanded
from citewalk.loaders.papers.printed import read_entry

_ITEM = re.compile(r"\\(bib|harvard)item(?=\s*[\[{])")
_BRACKET = re.compile(r"\\.|[][{}]")
_END = re.compile(r"\\end\s*{(?:\w*thebibliography|biblist)}")
_BIBLATEX_END = re.compile(r"\\end(?:datalist|sortlist|refsection|input)")
_URL = re.compile(r"\\(?:url|href|doi|path)\s*{([^{}]*)}")
_ITALICS = re.compile(
    rf"(?=[\\{{])(?:\\(?:emph|textit|textbf|textsl)\s*({GROUP})"
    rf"|((?={{\\(?:em|it|sl|itshape)\b){GROUP}))"
)


def has_entries(latex: str) -> bool:
    text = without_comments(latex)
    return bbl_fields.is_biblatex(text) or bbl_fields.is_amsrefs(text) or any(_items(text))


def is_cut_short(latex: str) -> bool:
    text = without_comments(latex)
    last = max(map(text.rfind, ("\\bibitem{", "\\bibitem[", "\\entry{", "\\bib{")))
    return not any(end.search(text, last) for end in (_END, _BIBLATEX_END))


def entries(latex: str) -> Iterator[tuple[str, Reference]]:
    """Yield each key and entry. An unreadable entry is empty, so that it counts as skipped."""
    if bbl_fields.is_biblatex(latex):
        yield from dict(bbl_fields.of_biblatex(latex)).items()  # Lists may repeat an entry.
        return
    # A percent sign in an address is no comment.
    text = without_comments(_URL.sub(lambda url: re.sub(r"\\?%", r"\\%", url[0]), latex))
    if bbl_fields.is_amsrefs(text):
        yield from bbl_fields.of_amsrefs(text)
    entry = None
    for key, body in _items(text):
        entry = _printed(" ".join(body.split()), entry)
        yield key, entry


def _items(latex: str) -> Iterator[tuple[str, str]]:
    _, *parts = _ITEM.split(latex)
    for number, (kind, item) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        # Harvard's items have the names and the year before the key.
        spans = islice(_groups(item), 2 if kind == "harvard" else 0, None)
        start, end = next(spans, (0, 0))
        if not end:
            yield f"reference {number}", ""
        elif not re.search(r"#\d", item[:end]):  # "#1" occurs only in the definition of a macro.
            yield item[start:end].strip(), _END.split(item[end + 1 :], maxsplit=1)[0]


def _groups(latex: str) -> Iterator[tuple[int, int]]:
    """Yield the span inside each outermost pair of braces that is not in square brackets."""
    depth, start, is_in_label = 0, 0, False
    for mark in _BRACKET.finditer(latex):
        if mark[0] == "{":
            depth, start = depth + 1, start if depth else mark.end()
        elif mark[0] == "}":
            if not (depth := depth - 1) and not is_in_label:
                yield start, mark.start()
        elif not depth and mark[0] in "[]":
            is_in_label = mark[0] == "["


def _printed(latex: str, previous: Reference | None) -> Reference:
    addresses = [url.replace("\\", "") for url in _URL.findall(latex)]
    text = re.sub(r"\\(?:emph|textit|em|it)\b\s*(?={?et[~ .]+al)", "", expanded(latex))
    text = _ITALICS.sub(lambda italic: f"⟦{italic[1] or italic[2]}⟧", text)
    blocks = (as_printed(block) for block in text.split("\\newblock"))
    said = [block.replace("⟦ ", "⟦").replace(" ⟧", "⟧") for block in blocks if block]
    return bbl_fields.with_marked_fields(read_entry(said, addresses, previous), latex)
