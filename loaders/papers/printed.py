"""One entry of a printed reference list: its authors, title, venue, year and ids.

Italics, where they are known, stand between ⟦ and ⟧.
"""

import re
from collections.abc import Sequence

from citewalk.graph.vocabulary import any_of
from citewalk.loaders.bibliographies.reference import Reference
from citewalk.loaders.papers.bylines import names_in, opens_with_names, split_byline

SAME_AUTHORS = re.compile(r"(?:[—–_-]{2,}|—)(?: ?[—–_-])*+ ?(?=([.,:]| ?and )?)")
"""A dash that stands for the authors of the entry above."""
_SAME = "A. Same"

_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
_MONTH_NAME = (
    r"(?i:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r"(?:[a-z]{0,4}(?:ber|ary)|ch|il|e|y|ust|t)?\.?)"
)
_DATE = rf"(?:(?:{_MONTH_NAME}|\d\d?) ){{0,2}}{_YEAR}"
_EDITORS = r"\(?(?i:eds?\.|editors?(?=[.,)]))\)?[.,:]? "
_LEADING_DATE = re.compile(
    rf"(?:{_EDITORS})?"
    rf"(?:\({_DATE}[^)]{{0,16}}\)|\[{_YEAR}\]|{_YEAR}(?=[.,:])|[(\[]n\. ?d\.[)\]])(?: ?[.,:])? ?"
)
_CLOSING_DATE = re.compile(
    rf" (?:(?<=[.,;?!] ){_DATE}(?: {_MONTH_NAME})?|\({_DATE}\)|\[n\. ?d\.\])[.,:]?$"
)
_AFTER_A_BYLINE = re.compile(rf" (?:(?<=[.,;] ){_DATE}|\({_YEAR}[^()]*\)|\[n\. ?d\.\])[.,:]?$")
_ANY_YEAR = re.compile(
    r"[12](?<![\w/–-].)(?<!\d[.:].)(?:(?<=1)[6-9]|(?<=2)0)\d\d[a-z]?(?![\w/–-]|\.\d)"
)
_ADDRESS = re.compile(r"(?:https?://|www\.|arxiv\.org/)[^\s⟦⟧]*[^\s⟦⟧.,;)]")
_VISITED = r"(?:[Ll]ast )?(?:[Aa]ccessed|[Rr]etrieved|[Vv]isited)\b"
_NO_DATE_OF_ITS_OWN = re.compile(
    rf"(?=[hwaARrVv])(?:{_ADDRESS.pattern}|{_VISITED}(?: on)?:?[\w ,/-]{{0,20}}?\d{{4}})"
)
_LINK = (
    rf"[(\[⟦]?(?:URL\b|url:|https?:|www\.|(?i:doi)(?::| 10\.)|IS[BS]N\b"
    rf"|{_VISITED}(?=:| on| from| \w*\.? ?\d)"
    r"|Online[\];]|Available(?::| (?:at|from|online)\b(?! SSRN)))"
)
_VENUE = f"(?:{any_of('venue-openings')})"
_QUOTE = re.compile(r'[“”"]')
_IN_SINGLE_QUOTES = re.compile(r"[`‘](.+?)(?:['’](?=[,.](?: |$))|[,.]['’](?= |$))")
_IN_ITALICS = re.compile(r"⟦((?:[^⟧]|⟧[^⟦.,]{1,20}⟦)++)⟧(?=[,.:;]| \(| ?$| \d|(?<=[.,?!]⟧) )")
_END_OF_TITLE = re.compile(
    r"(?<!\bvs)(?<!\b[A-Z])(?<!\be\.g)(?<!\bi\.e)(?<!\bal)(?<!\bNo)(?<!\.\.)\.(?: |$)"
    r"(?!(?<=\b[a-z]\. )[a-z]{2})"
    rf"|(?<=\b[A-Z])\. (?={_VENUE}|{_YEAR}\b)"
    rf"|(?<=[?!]) (?={_VENUE}|[A-Z]{{3,}}\b,? \(?\d)"
    r"|(?<=\?) (?=[A-Z][^.?]{0,120}(?:\d[:(,]\d|, \d{4})[^A-Z]{0,60}$)"
    r"|, (?=⟦|in ⟦|in Proc|[iI]n:|In [A-Z⟦]|arXiv)"
)
# A title may have several sentences, if the italics show where the venue begins.
_MORE_OF_A_TITLE = re.compile(rf"(?!{_VENUE}|{_LINK})[^⟦\d(]+?[.?] (?=(?:In )?⟦\D)")
_NUMBERS = re.compile(
    rf",? \({_DATE}\)|, {_DATE}\b|, (?:pp?|[Vv]ol|no)\.| \d+ ?\(\d+\)|[,.]? {_LINK}|\.$"
)
_BEFORE_A_VENUE = re.compile(rf", (?={_VENUE}|in [A-Z]|(?:[A-Z][a-z]*\. ?){{2}})")
# Physics journals print no titles: "O. Ade, Phys. Rev. B 12, 345 (2019)".
_UNTITLED = re.compile(
    r"in ⟦|⟦?(?:[A-Z][A-Za-z]*+\.? ?){1,6}⟧?,? ⟦?\d+⟧?"
    r"(?:, [A-Z]?\d[\d–]* \(\d{4}\)|(?:\(\d+\))?: ?\d+–)"
)
_AFTER_A_TITLE = re.compile(
    r" (?:(?<=[,.] )(?:(?:volume|vol\.|chapter|pages|pp\.|number) ?\d|Vol\. \d+[,.]"
    rf"|(?i:arxiv) {_YEAR}\b)|(?<=, ){_YEAR}[.,] |\(?arXiv(?::| preprint)|{_LINK})"
)
_AFTER_A_VENUE = re.compile(
    rf"[,.]? (?:\(?(?:pp\b|pages|vol\b|volume|doi\b|{_YEAR}\)?[.,]?$)|{_LINK})|, {_MONTH_NAME} \d"
    rf"|, \(?\d|⟧|\.$|(?<!Volume)(?<!Part) \d+ ?[(:,;]|\. {_YEAR}[;.]| \({_DATE}\)"
)


def read_entry(
    blocks: Sequence[str], addresses: Sequence[str] = (), previous: Reference | None = None
) -> Reference:
    r"""`blocks` are the parts between `\newblock`s, usually the authors, the title and the rest.

    >>> entry = read_entry(["O. Ade and K. Brin, “Tides, again,” in Proc. Harbours, 2019."])
    >>> entry.authors, entry.title, entry.venue, entry.date
    (['O. Ade', 'K. Brin'], 'Tides, again', 'Proc. Harbours', '2019')
    """
    if dash := SAME_AUTHORS.match(blocks[0]) if blocks else None:
        joint = {None: ". ", "and ": " "}.get(dash[1], "")
        blocks = [f"{_SAME}{joint}{blocks[0][dash.end() :]}".strip(), *blocks[1:]]
    whole = " ".join(blocks)
    byline, title, rest = _by_blocks(blocks) or _by_punctuation(whole)
    title = _trimmed(title)
    before, _, after = _plain(whole).partition(title) if title else ("", "", _plain(whole))
    years = _ANY_YEAR.findall(before)[:1] or _ANY_YEAR.findall(_NO_DATE_OF_ITS_OWN.sub("", after))
    authors, has_more = names_in(_plain(_AFTER_A_BYLINE.sub("", byline)))
    if dash:
        authors[:1] = previous.authors if previous else []
        has_more |= bool(previous and previous.more_authors)
    return Reference(
        title=title,
        authors=authors,
        more_authors=has_more,
        date=years[-1][:4] if years else "",
        venue=venue_in(rest),
        eprints=[after],
        urls=[*addresses, *_ADDRESS.findall(whole)],
        printed=True,
    )


def _by_blocks(blocks: Sequence[str]) -> tuple[str, str, str] | None:
    """Split an entry into byline, title and rest, if the first two have a block each."""
    said = [block for block in blocks if not _LEADING_DATE.fullmatch(block)]
    if len(said) < 2 or re.search(r"[,.] [“⟦]", said[0]):
        return None
    byline, block, *rest = said
    if ".: " in byline and (parts := split_byline(byline))[0]:  # Springer's styles
        return parts[0], parts[1], " ".join(said[1:])
    if not _trimmed(block) or (re.match(r"In ⟦|\d{4}\.$", block) and not rest):
        # It has no author, or no title, or its title was not set apart.
        is_names = _has_people(byline)
        if _has_title(byline) or (is_names and split_byline(f"{byline} ")[1]):
            return None
        return (byline, "", block) if is_names else ("", byline, block)
    if re.match(r"In |⟦|Available|Accessed|[A-Z][\w -]+, ", block) and _has_title(byline):
        return None
    block = _without_date(block)
    if not rest and _UNTITLED.match(block):
        return byline, "", block
    title, after = _set_off(block) or (block, "")
    if rest and block[0] != "⟦" and re.match(r" [a-z]", after) and "⟦" not in after:
        title, after = block, ""  # The title only begins with a quotation.
    elif not (rest or after) and (venue := re.search(r", (?=⟦)", block)):
        title, after = block[: venue.start()], block[venue.end() :]
    return byline, title, " ".join([after, *rest])


def _has_people(text: str) -> bool:
    """Whether the text opens with names. Without an initial, it could be a capitalised title."""
    return bool(re.search(r"\b[A-Z]\.", text)) and opens_with_names(text)


def _has_title(block: str) -> bool:
    byline, rest = split_byline(block)
    title_words = re.findall(r"\b[a-z]{3,}|⟦", rest.replace(" and ", " "))
    return bool(byline) and len(title_words) > 1 and rest.count(",") < 4


def _by_punctuation(text: str) -> tuple[str, str, str]:
    byline, rest = split_byline(text)
    has_commas = text.startswith(",", len(byline)) and not _LEADING_DATE.match(rest)
    rest = _without_date(re.sub(f"^{_EDITORS}", "", rest))
    if re.match(_LINK, rest) and not _has_people(byline):
        return "", byline, rest  # A web page without an author
    if _UNTITLED.match(rest):
        return byline, "", rest
    if set_off := _set_off(rest):
        return byline, *set_off
    # Names that no pattern fits may stand before a quoted title.
    names, quote, quoted = rest.partition(", “")
    if ",”" in quoted and not _END_OF_TITLE.search(names) and (set_off := _set_off(f"“{quoted}")):
        return text.removesuffix(quote + quoted), *set_off
    end = _END_OF_TITLE.search(rest)
    if has_commas and not (end and end[0] == ", "):
        end = _end_among_commas(rest) or end
    elif end and end[0] == ". " and (sentences := _MORE_OF_A_TITLE.match(rest, end.end())):
        return byline, rest[: sentences.end()], rest[sentences.end() :]
    return (byline, rest[: end.start()], rest[end.end() :]) if end else (byline, rest, "")


def _without_date(text: str) -> str:
    return text[date.end() :] if (date := _LEADING_DATE.match(text)) else text


def _set_off(text: str) -> tuple[str, str] | None:
    """Split off a title in italics or quotation marks at the start of the text.

    >>> _set_off("““Who is there?” Voices at sea,” in Tides"), _set_off("“Ahoy!” and other calls.")
    (('“Who is there?” Voices at sea,', ' in Tides'), None)
    """
    if found := _IN_ITALICS.match(text) or _IN_SINGLE_QUOTES.match(text):
        title, after = found[1], text[found.end() :]
    elif end := _closing_quote(text):
        title, after = text[1:end], text[end + 1 :]
        is_closed = title.endswith((",", ".")) or after[:1] in ",."
        if not (is_closed or re.match(rf" ?(?:{_VENUE}|{_LINK}|\(?{_DATE})", after)):
            return None
    else:
        return None
    return None if after.startswith(":") else (title, after)


def _closing_quote(text: str) -> int:
    """The index where the text's opening quotation ends, or zero. Quotations may be nested."""
    if not text.startswith(("“", '"')):
        return 0
    depth = 0
    for mark in _QUOTE.finditer(text):
        place = mark.start()
        opens = mark[0] == "“" or not place or text[place - 1] in " (“"
        depth += 1 if opens else -1
        if not depth:
            # Authors often open a quotation with the closing mark, or close it twice.
            outer = text.find(",”", place)
            is_inner = text[place - 1] not in ",." and outer > 0 and "“" not in text[place:outer]
            return outer + 1 if is_inner else place
    return text.find(",”") + 1


def _end_among_commas(text: str) -> re.Match[str] | None:
    """In styles with only commas, the venue is the last field before the volume or the year."""
    end = numbers.start() if (numbers := _NUMBERS.search(text)) else len(text)
    if venue := _BEFORE_A_VENUE.search(text, 0, end):
        return venue
    commas = list(re.finditer(r", (?=[A-Z])", text[:end]))
    return commas[-1] if commas else numbers if ". " not in text[:end] else None


def _trimmed(title: str) -> str:
    text = _AFTER_A_TITLE.split(f" {_plain(title)}", maxsplit=1)[0].strip(" ,")
    text = _CLOSING_DATE.sub("", text).rstrip(" .,;:")
    return "" if re.fullmatch(rf"\W*+(?:{_DATE}|URL|Available.*)?\W*+", text) else text


def venue_in(rest: str) -> str:
    """Extract the venue from the text after a title, dropping editors, numbers and URLs."""
    text = re.sub(r"^[\s.,]*(?:\w+\. (?=In:))?(?:⟦?[iI]n:? (?!pre|subm|review))*", "", rest)
    if editors := re.search(r"(?:editors?[,.]|\([Ee]ds?\.?\)[,.:]?) ", text):
        text = text[editors.end() :] if "⟧" not in text[: editors.start()] else text
    venue = _plain(_up_to_numbers(f" {text}")).strip(" .,:-–")
    return venue if re.search(r"[A-Za-z]{2}", venue) else ""


def _up_to_numbers(text: str) -> str:
    """A venue does not end within brackets, as in "Meeting (Volume 1: Long Papers)"."""
    start = 0
    while end := _AFTER_A_VENUE.search(text, start):
        opening = text.rfind("(", start, end.start())
        if opening < 0 or ")" in text[opening : end.start()]:
            return text[: end.start()]
        if not (start := text.find(")", end.start()) + 1):
            return text[:opening]
    return text


def _plain(text: str) -> str:
    return text.replace("⟦", "").replace("⟧", "")
