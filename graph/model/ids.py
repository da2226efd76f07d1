"""Paper ids: every spelling of an id has one normal form, `scheme:value`."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from urllib.parse import quote, unquote

from citewalk.graph import limits
from citewalk.graph.model.privacy import short_name, without_credentials
from citewalk.graph.model.text import clean, digest, fold, shorten

PUBLIC_SCHEMES = ("arxiv", "doi", "acl", "openalex", "s2", "corpusid", "pmid", "openreview")
_PREFERENCE = {
    scheme: place for place, scheme in enumerate((*PUBLIC_SCHEMES, "pwc", "sota2", "url"))
}
_SYNONYMS = {"pubmed": "pmid", "semanticscholar": "s2", "corpus": "corpusid"}

_FLAGS = re.IGNORECASE | re.ASCII
_ARXIV_TAIL = r"(?:v\d+)?(?:\.pdf)?(?: ?\[[\w.-]+\])?"
_ARXIV_NEW = re.compile(rf"(\d?\d)(0[1-9]|1[0-2])[.,](\d+){_ARXIV_TAIL}", _FLAGS)
_ARXIV_OLD = re.compile(rf"([a-z]+(?:-[a-z]+)?)(?:\.[a-z-]+)?/(\d{{7}}){_ARXIV_TAIL}", _FLAGS)
_REFORMATTED = re.compile(
    r"\d[.,]\d+e\+?\d+|[1-9]\d{0,2}(?:[., ']\d{3})+[.,]\d+|#[a-z/0]+[!?]", _FLAGS
)
_WHOLE_NUMBER = re.compile(r"(\d+)(?:\.0)?", _FLAGS)  # pandas writes 7.0 in a column with gaps.
_DOI = re.compile(r"10\.\d{4,9}(?:\.\d+)*/\S+", _FLAGS)
# Publishers' URLs add a suffix to a DOI: a view of the article, or a preprint's version.
_VIEW = re.compile(
    r"(?<=[^/])(?:/(?:abstract|full|full-?text(?:\.html)?|e?pdf|html|meta|references|summary))+$"
)
_BIORXIV = re.compile(r"10\.1101/(?:\d{4}\.\d\d\.\d\d\.)?\d{6,8}(?=v\d|\.[a-z]|$)")
_ACL = re.compile(r"([a-z]\d\d-\d{4})|((?:19|20)\d\d\.[a-z0-9]+-[a-z0-9]+\.\d+)", _FLAGS)
_ACL_DOI = re.compile(r"10\.(?:18653|3115)/v1/(.+)", _FLAGS)
_SEPARATOR = re.compile(r"[;,| ]+(?:arxiv:|doi:)?", _FLAGS)
_PREFIXED = re.compile(r"([a-z][a-z0-9_.-]*):( ?)(.*)", _FLAGS)
_URL = re.compile(
    r"(?:https?://|(?=[a-z0-9.-]+\.[a-z]{2,}/))(?:https?://|www\.)*([^/?# ]+)([^#]*).*", _FLAGS
)
USUAL = {
    "arxiv": (
        "(?:arxiv:)?",
        r"(?:1[5-9]|[2-9][0-9])(?:0[1-9]|1[0-2])\.[0-9]{5}",
        "(?:v[0-9]{1,3})?",
    ),
    "doi": ("(?:doi:)?", r"10\.[0-9]{4,9}/[A-Za-z0-9_./()-]{0,400}[0-9]", ""),
    "openalex": ("(?:openalex:)?", "W[0-9]{1,20}", ""),
    "s2": ("(?:s2:)?", "[0-9a-f]{40}", ""),
    "corpusid": ("corpusid:", "[0-9]{1,20}", ""),
    "pmid": ("pmid:", "[0-9]{1,20}", ""),
    "id": ("", "[0-9]{1,20}", ""),
}
"""The fast path: each scheme's most common spelling, as patterns for prefix, value and suffix."""
ODD_REGISTRANTS = "48550|18653|3115|1101"
"""DOIs of these registrants (arXiv, ACL, bioRxiv) need rewriting, so they skip the fast path."""
_USUAL = re.compile(
    rf"(?!(?:doi:)?10\.(?:{ODD_REGISTRANTS}))(?:"
    + "|".join(f"{start}(?P<{name}>{value}){end}" for name, (start, value, end) in USUAL.items())
    + ")"
)

_BEFORE_A_DOI = r"(?:doi(?:/[a-z]+)?|abstract|articles?|book|chapter|content|pdf|protocol|\w+entry)"
# Patterns for URLs, without their protocol, that contain an id of a known scheme.
_ADDRESSES = [
    (scheme, re.compile(pattern, _FLAGS))
    for scheme, pattern in (
        ("arxiv", r"(?:[\w.]+\.)?(?:ar|alpha)xiv\.org/(?:abs|pdf|html|format)/([^?]+)"),
        ("arxiv", r"(?:[\w.]+\.)?(?:ar|alpha)xiv\.org/(?:overview|e-print|src|ps)/([^?]+)"),
        ("arxiv", r"arxiv\.org/ftp/arxiv/papers/\d+/([^?]+)"),
        ("arxiv", r"(?:mlsanity\.com/paper|huggingface\.co/papers)/([^?]+?)(?:/index)?(?:\.md)?$"),
        ("doi", r"(?:dx\.)?doi\.org/([^?]+)"),
        ("doi", r"academic\.oup\.com/.*\bdoi/(10\.\d{4,9}/(?:[a-z]+/)?[^/?]+)(?:/\d+(?:/|$)|$)"),
        ("doi", r"[^?]+/[\w-]*article[\w-]*/doi/(10\.\d{4,9}/[^/?]+)/\d{4,}\b"),
        ("doi", rf"[^?]+?/{_BEFORE_A_DOI}/(10\.\d{{4,9}}(?:/|%2f)[^?]+?)(?:\.pdf)?(?:\?|$)"),
        ("doi", r"journals\.plos\.org/[^?]+\?id=(10\.1371(?:/|%2f)[^&]+)"),
        ("acl", r"(?:aclanthology\.\w+|[\w.]*aclweb\.org)/(?:.*/)?([^/]+?)(?:v\d)?(?:\.pdf)?$"),
        ("openalex", r"(?:api\.)?openalex\.org/(?:works/)?(w\d+)"),
        ("s2", r"(?:api\.)?semanticscholar\.org/(?:.*/)?([0-9a-f]{40})\b"),
        ("corpusid", r"api\.semanticscholar\.org/corpusid:(\d+)"),
        ("pmid", r"(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/(\d+)"),
        ("openreview", r"openreview\.net/\w+\?(?:.*&)?id=([\w-]+)"),
        ("pwc", r"paperswithcode\.com/paper/([^/?]+)"),
        ("sota2", r"sota2\.com/research/paper/([^/?]+?)(?:\.md)?(?:\?|$)"),
    )
]
_HOMES = {
    "arxiv": "https://arxiv.org/abs/",
    "doi": "https://doi.org/",
    "acl": "https://aclanthology.org/",
    "openalex": "https://openalex.org/",
    "s2": "https://www.semanticscholar.org/paper/",
    "corpusid": "https://api.semanticscholar.org/CorpusID:",
    "pmid": "https://pubmed.ncbi.nlm.nih.gov/",
    "openreview": "https://openreview.net/forum?id=",
    "pwc": "https://paperswithcode.com/paper/",
    "sota2": "https://www.sota2.com/research/paper/",
    "url": "https://",
}


class BadIdError(ValueError):
    """The text is meant as an id but cannot be one."""

    def __init__(self, text: str, reason: str) -> None:
        super().__init__(f"'{shorten(text)}' {reason}")


def normalise(spelling: str) -> str:
    """The normal form of an id, however it is spelled. Normalising it again changes nothing.

    >>> normalise("https://arxiv.org/pdf/1902.00098v2.pdf"), normalise("10.18653/V1/p18-1205")
    ('arxiv:1902.00098', 'acl:P18-1205')
    >>> normalise("Lab:Draft-7"), normalise("42")
    ('lab:Draft-7', 'id:42')
    """
    if (usual := _USUAL.fullmatch(spelling)) and (scheme := usual.lastgroup):
        return f"{scheme}:{usual[scheme].lower() if scheme == 'doi' else usual[scheme]}"
    text = clean(unicodedata.normalize("NFKC", spelling[: limits.URL_LENGTH + 1]))
    if not text:
        raise BadIdError(text, "is not an id: it is empty")
    if len(text) <= limits.URL_LENGTH:
        if _SEPARATOR.search(text) and sum(map(bool, map(_bare, _SEPARATOR.split(text)))) > 1:
            raise BadIdError(text, "holds several ids; give each a row of its own")
        normal = _bare(text) or _from_url(text) or _prefixed(text) or _own(text)
        if len(normal) <= limits.ID_LENGTH:
            # Lower-casing and unquoting can leave characters that NFKC would change again.
            return normal if unicodedata.is_normalized("NFKC", normal) else normalise(normal)
    raise BadIdError(text, f"is longer than the {limits.ID_LENGTH} characters allowed for an id")


def in_scheme(scheme: str, spelling: str) -> str:
    """The normal form of a value from a field that names its scheme, such as a `pmid` column."""
    text = clean(spelling)
    if _URL.fullmatch(text) or text.lower().startswith(f"{scheme}:"):
        return normalise(text)
    return normalise(f"{scheme}:{text}")


def from_title(title: str, first_author: str = "", year: int | None = None, *more: str) -> str:
    """Make an id, in normal form, for a record that has none."""
    folded = fold(title) or title
    readable = "-".join(folded.split()[:5])[:60]
    paper = f"title:{readable}-{digest(folded, fold(first_author), year, *more, length=10)}"
    return paper if folded.isascii() else normalise(paper)  # Folding takes Hangul syllables apart.


def anthology_doi(spellings: Iterable[str | None]) -> str | None:
    """Find an ACL Anthology DOI. It is kept because its `acl:` id loses the DOI's prefix.

    >>> anthology_doi(["P18-1205", "https://doi.org/10.3115/v1/D14-1162"])
    '10.3115/v1/D14-1162'
    """
    found = (_ACL_DOI.search(text.strip()) for text in spellings if text)
    return next((doi[0] for doi in found if doi and _acl(doi[1])), None)


def scheme_of(paper: str) -> str:
    return paper.partition(":")[0]


def is_public(paper: str) -> bool:
    return scheme_of(paper) in PUBLIC_SCHEMES


def preference(paper: str) -> tuple[int, str]:
    """A sort key that puts first the id by which a paper is best known."""
    scheme = scheme_of(paper)
    return _PREFERENCE.get(scheme, len(_PREFERENCE) + (scheme == "title")), paper


def arxiv_month(ids: Iterable[str]) -> str | None:
    """The month of first posting, read from the first arXiv id among these.

    >>> arxiv_month(["arxiv:1902.00098"]), arxiv_month(["arxiv:hep-th/9711200"])
    ('2019-02', '1997-11')
    """
    for paper in ids:
        if paper.startswith("arxiv:"):
            digits = paper.removeprefix("arxiv:").rpartition("/")[2]
            return f"{'19' if digits[0] == '9' else '20'}{digits[:2]}-{digits[2:4]}"
    return None


def url_of(paper: str) -> str | None:
    scheme, _, value = paper.partition(":")
    if scheme not in _HOMES:
        return None
    return _HOMES[scheme] + quote(value, safe="/:?=&%~+,;@#" if scheme == "url" else "/")


def _arxiv(value: str) -> str | None:
    if old := _ARXIV_OLD.fullmatch(value):
        return f"arxiv:{old[1].lower()}/{old[2]}"
    if not (new := _ARXIV_NEW.fullmatch(value)):
        return None
    year, month, number = new.groups()
    if int(year) < 7:
        return None
    digits = 4 if int(year) < 15 else 5
    if len(year) != 2 or len(number) != digits:
        raise BadIdError(
            value,
            "looks like an arXiv id that a spreadsheet turned into a number (ids of that month "
            f"have the form {year:0>2}{month}.{'N' * digits}); format the column as text",
        )
    return f"arxiv:{year}{month}.{number}"


def _doi(value: str) -> str | None:
    if not _DOI.fullmatch(value):
        return None
    doi = value.lower()
    if preprint := _BIORXIV.match(doi):
        return f"doi:{preprint[0]}"
    if (view := _VIEW.search(doi)) and doi.count("/") > 1:
        doi = doi[: view.start()]
    if doi.startswith("10.48550/arxiv."):
        return _arxiv(doi.removeprefix("10.48550/arxiv."))
    anthology = _ACL_DOI.fullmatch(doi)
    return (anthology and _acl(anthology[1])) or f"doi:{doi}"


def _acl(value: str) -> str | None:
    match = _ACL.fullmatch(value)
    return match and f"acl:{value.upper() if match[1] else value.lower()}"


def _simple(pattern: str, prefix: str, case: Callable[[str], str]) -> Callable[[str], str | None]:
    compiled = re.compile(pattern, _FLAGS)
    return lambda value: prefix + case(value) if compiled.fullmatch(value) else None


def _numbered(prefix: str) -> Callable[[str], str | None]:
    return lambda value: (whole := _WHOLE_NUMBER.fullmatch(value)) and prefix + whole[1]


_SCHEMES: dict[str, Callable[[str], str | None]] = {
    "arxiv": _arxiv,
    "doi": _doi,
    "acl": _acl,
    "openalex": _simple(r"w\d+", "openalex:", str.upper),
    "mag": _numbered("openalex:W"),
    "s2": _simple(r"[0-9a-f]{40}", "s2:", str.lower),
    "corpusid": _numbered("corpusid:"),
    "pmid": _numbered("pmid:"),
    "openreview": _simple(r"[\w-]+", "openreview:", str),
    "pwc": _simple(r"[^\s/]+", "pwc:", str.lower),
    "sota2": _simple(r"[\w-]+", "sota2:", str.lower),
}
_BARE = (
    _arxiv,
    _doi,
    _SCHEMES["openalex"],
    _acl,
    _SCHEMES["s2"],
    _simple(r"[0-9a-f]{24}", "sota2:", str.lower),
)


def _bare(text: str) -> str | None:
    for read in _BARE:
        if normal := read(text):
            return normal
    return None


def _from_url(text: str) -> str | None:
    if not (url := _URL.fullmatch(text := without_credentials(text))):
        return None
    address = (url[1].lower() + url[2]).rstrip("/ ")
    if "/" not in address and "/" in (route := text.partition("#")[2].rstrip("/ ")):
        address += f"/#{route}"  # Single-page sites keep their path in the fragment.
    for scheme, pattern in _ADDRESSES:
        found = pattern.match(address)
        if found and (normal := _SCHEMES[scheme](clean(unquote(found[1])).rstrip("/"))):
            return normal
    return f"url:{address}"


def _prefixed(text: str) -> str | None:
    if not (match := _PREFIXED.fullmatch(text)):
        return None
    prefix, space, value = match.groups()
    scheme = _SYNONYMS.get(prefix.lower(), prefix.lower())
    if scheme == "url" and (normal := _from_url(value) or _from_url(f"https://{value}")):
        return normal
    if scheme not in _SCHEMES:
        return f"{scheme}:{value}" if value and not space else None
    if normal := _SCHEMES[scheme](value) or _from_url(value):
        return normal
    raise BadIdError(text, f"is not a valid {scheme} id")


def _own(text: str) -> str:
    if _REFORMATTED.fullmatch(text):
        raise BadIdError(text, "looks like an id that a spreadsheet rewrote; format it as text")
    if (name := short_name(text).strip()) and name != text:
        return _own(name)
    return f"id:{whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else text}"
