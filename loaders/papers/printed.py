"""One entry of a printed reference list: its authors, title, venue, year and ids.

Italics, where they are known, stand between ⟦ and ⟧.
"""

import re
from collections.abc import Sequence

from citewalk.loaders.bibliographies.reference import Reference
from citewalk.loaders.papers.bylines import names_in, split_byline

_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
_MONTH = (
    r"(?i:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r"(?:[a-z]{0,4}(?:ber|ary)|ch|il|e|y|ust|t)?\.?|\d\d?)"
)
_DATE = rf"(?:{_MONTH} ){{0,2}}{_YEAR}"
_LEADING_DATE = re.compile(
    rf"(?:\(?(?:eds?\.|editors?)\)?[.,]? )?(?:\({_DATE}[^)]{{0,12}}\)|{_YEAR}(?=[.,:]))[.,:]? ?"
)
_CLOSING_DATE = re.compile(
    rf"(?:[.,] {_DATE}|(?<=[?!]),? {_DATE}|,? \({_DATE}\)|\. \[n\. ?d\.\])[.,:]?$"
)
_ANY_YEAR = re.compile(rf"(?<![\w/–-])(?<!\d[.:])({_YEAR})(?![\w/–-]|\.\d)")
_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s⟦⟧]*[^\s⟦⟧.,;)]")
_QUOTED = re.compile(
    r"""(?:“|``|")(.+?)(?:[,.]?(?:”|''|")(?=[,.]? |[,.]?$))|[`‘](.+?)['’](?=[,.] )"""
)
_ITALIC = re.compile(r"⟦([^⟧]+)⟧(?=[,.:;]| \(| ?$|(?<=[.,?!]⟧) )")
_END_OF_TITLE = re.compile(
    r"(?<!\bvs)(?<!\b[A-Z])(?<!\be\.g)(?<!\bi\.e)(?<!\bal)(?<!\bNo)\.(?: |$)"
    r"|(?<=\b[A-Z])\. (?=In |⟦|arXiv)"
    r"|(?<=[?!]) (?=In[ :]|in ⟦|⟦|arXiv|CoRR|Journal|Trans|IEEE|Adv|Proc|[A-Z]{3,}\b,? \(?\d)"
    r"|(?<=\?) (?=[A-Z][^.]*(?:\d[:(,]\d|, \d{4})[^A-Z]*$)|, (?=⟦|in ⟦|in Proc|[iI]n:|arXiv)"
)
_AFTER_A_TITLE = re.compile(
    r"[,.] (?:volume|vol\.|chapter|pages|pp\.|number) ?\d.*|[,.]? \(?(?:URL |arXiv(?::| preprint)|https?://).*"
)
_AFTER_A_VENUE = re.compile(
    rf"[,.]? \(?(?:pp\b|pages|vol\b|volume|URL|doi\b|https?:|{_YEAR}\)?[.,]?$)"
    r"|, \(?\d|⟧|\.$| \d+ ?[(:,]"
)


def read_entry(blocks: Sequence[str], addresses: Sequence[str] = ()) -> Reference:
    """`blocks` are the parts that the style set apart: mostly authors, title and the rest.

    >>> entry = read_entry(["O. Ade and K. Brin, “Tides, again,” in Proc. Harbours, 2019."])
    >>> entry.authors, entry.title, entry.venue, entry.date
    (['O. Ade', 'K. Brin'], 'Tides, again', 'Proc. Harbours', '2019')
    """
    whole = " ".join(blocks)
    byline, title, rest = _by_blocks(blocks) or _by_punctuation(whole)
    early = whole[: len(byline) + 16].removeprefix(title)
    years = _ANY_YEAR.findall(early)[:1] if byline else []
    years = years or _ANY_YEAR.findall(_ADDRESS.sub("", whole.partition(title[:30] or " ")[2]))[-1:]
    authors, has_more = names_in(_plain(_CLOSING_DATE.sub("", byline)))
    urls = [*addresses, *_ADDRESS.findall(whole)]
    return Reference(
        title=_trimmed(title),
        authors=authors,
        more_authors=has_more,
        date=years[0][:4] if years else "",
        venue=_venue(rest),
        eprints=[_plain(whole.partition(title)[2] if title else whole)],
        urls=urls,
        printed=True,
    )


def _by_blocks(blocks: Sequence[str]) -> tuple[str, str, str] | None:
    said = [block for block in blocks if not _LEADING_DATE.fullmatch(block)]
    if len(said) < 2 or re.search(r"[,.] (?:“|``|⟦)", said[0]):
        return None
    byline, block, *rest = said
    if not _trimmed(block) or (re.match(r"In ⟦|\d{4}\.$", block) and not rest):
        # It has no author, or its title was not set apart.
        return ("", byline, block) if not _has_title(byline) else None
    if _has_title(byline) and re.match(r"In |⟦|Available|Accessed|[A-Z][\w -]+, ", block):
        return None
    block = block[len(date[0]) :] if (date := _LEADING_DATE.match(block)) else block
    if set_off := _QUOTED.match(block) or _ITALIC.match(block):
        title, after = set_off[set_off.lastindex or 1], block[set_off.end() :]
        if not after.startswith(":") and (
            block[0] == "⟦" or not re.match(r" \w", after) or "⟦" in after
        ):
            return byline, title, " ".join([after, *rest])
    return byline, block, " ".join(rest)


def _has_title(block: str) -> bool:
    byline, rest = split_byline(block)
    return (
        bool(byline)
        and len(re.findall(r"\b[a-z]{3,}|⟦", rest.replace(" and ", " "))) > 1
        and rest.count(",") < 4
    )


def _by_punctuation(text: str) -> tuple[str, str, str]:
    byline, rest = split_byline(text)
    rest = rest[len(date[0]) :] if (date := _LEADING_DATE.match(rest)) else rest
    if set_off := _QUOTED.match(rest) or _ITALIC.match(rest):
        return byline, set_off[set_off.lastindex or 1], rest[set_off.end() :]
    if (start := re.search(r", (?=“|``)", text)) and (set_off := _QUOTED.match(text, start.end())):
        return text[: start.start()], set_off[1], text[set_off.end() :]
    end = _END_OF_TITLE.search(rest)
    return (byline, rest[: end.start()], rest[end.end() :]) if end else (byline, rest, "")


def _trimmed(title: str) -> str:
    text = _AFTER_A_TITLE.sub("", f" {_plain(title)}").strip()
    text = _CLOSING_DATE.sub("", text).rstrip(" .,;:")
    return "" if re.fullmatch(rf"\W*(?:{_DATE}|URL|Available.*)?\W*", text) else text


def _venue(rest: str) -> str:
    text = re.sub(r"^[\s.,]*(?:[iI]n:? )?", "", rest)
    if editors := re.search(r"(?:editors?,|\(eds?\.\),?) ", text):
        text = text[editors.end() :]
    venue = _plain(_AFTER_A_VENUE.split(f" {text}", maxsplit=1)[0]).strip(" .,")
    return venue if re.search(r"[A-Za-z]{2}", venue) else ""


def _plain(text: str) -> str:
    return text.replace("⟦", "").replace("⟧", "")
