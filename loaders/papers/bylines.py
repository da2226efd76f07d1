"""The authors at the start of a printed reference, in any of the usual styles."""

import re
from functools import cache, lru_cache

from citewalk.graph.model import person_names as forms
from citewalk.graph.model.person_names import ANY_PARTICLE, INITIALS, JUNIOR, LOOSE_INITIALS
from citewalk.graph.vocabulary import word_set
from citewalk.loaders.bibliographies.author_lists import initials_last, people

_ELLIPSIS = r"(?:…|\. ?\. ?\.) "  # APA's style leaves out the middle of a long list.
_AND = rf"(?:[,;]? (?:and|AND|&) (?:{_ELLIPSIS})?)"
_JOIN = rf"(?:{_AND}|[,;] (?:{_ELLIPSIS})?)"
_OTHERS = rf"(?:[,;]? (?:(?:and |{_ELLIPSIS})others|(?:and )?et\.? al\b\.?|ET AL\.)|; others)"
_TWO_MEDICAL = f"{forms.MEDICAL}, {forms.MEDICAL}[,.]"
_ENDS_A_BYLINE = re.compile(r"(?<=\.) |(?<=; others) |[.:] |,? (?=[“\"`‘⟦(]|\d{4})|(?P<comma>, )")
_FUNCTION_WORDS = word_set("title-function-words")
_LISTED = re.compile(r"\b(?:and|AND|et al)\b|&")
_ARE_INITIALS = re.compile(LOOSE_INITIALS)
_EDITORS = re.compile(r" \(?(?i:eds?\.|editors?)\)?[.,:]?$")
_AND_OTHERS = re.compile(rf"(?=[,; ])(?:{_OTHERS}| and \d+ others).*")
_COMMA = re.compile(rf",(?! ?(?:{JUNIOR}|II+)\b)")
_SURELY_AFTER = re.compile(
    r"\.(?<=[\w)]{2}\.)(?<!\b[JMS][dtr]\.)(?<!Mohd\.) |,? ?[“\"]|, (?=⟦)"
    r"|(?<=\.): |,? \(?(?:19|20)\d\d[a-z]?\)?[.,: ]"
)


@cache
def _styles() -> list[re.Pattern[str]]:
    """Compiled on first use, since that is slow and many lists mark their authors anyway."""
    return [
        re.compile(rf"(?>{first})(?:{joint}(?>{others}))*+(?:{_AND}(?>{others}))*+(?:{_OTHERS})?")
        for first, joint, others in (
            (forms.INVERTED, _JOIN, f"{forms.INVERTED}|{forms.ABBREVIATED}"),
            (forms.ABBREVIATED, _JOIN, forms.ABBREVIATED),
            (forms.MEDICAL, _JOIN, forms.MEDICAL),
            # A title in capitals looks like a name, so the one after "and" is the last.
            (f"(?!{_TWO_MEDICAL}){forms.SPOKEN}", "[,;] (?!and )", forms.SPOKEN),
            (forms.INDEXED, _JOIN, forms.INDEXED),
            (forms.CHICAGO, _JOIN, forms.SPOKEN),
        )
    ]


def opens_with_names(text: str) -> bool:
    """Whether the text begins with a byline. The byline may continue on the next line."""
    return any(
        (found := style.match(text))
        and (len(text) - found.end() < 20 or _ENDS_A_BYLINE.match(text, found.end()))
        for style in _styles()
    )


def split_byline(text: str) -> tuple[str, str]:
    """
    >>> split_byline("Ade, O. and van Brin, K.-L. Tides: A study. In Proc.")
    ('Ade, O. and van Brin, K.-L.', 'Tides: A study. In Proc.')
    """
    ends = [
        (found.end(), stop.end(), bool(stop["comma"]))
        for style in _styles()
        if (found := style.match(text)) and (stop := _ENDS_A_BYLINE.match(text, found.end()))
    ]
    sure = re.search(r"(?<=\w): ", text.partition(" ")[0] + " ") or _SURELY_AFTER.search(text)
    if ends:
        end, rest, is_comma = ends[0]
        for other in ends[1:]:
            is_better = (other[2], -other[0]) < (is_comma, -end)
            if is_better and not (is_comma and _is_title(text, rest, other[0])):
                end, rest, is_comma = other
        # A comma may end the byline, or precede a name that no pattern fits.
        is_unfinished = is_comma or text.startswith(("and ", "& "), rest)
        if not (is_unfinished and sure and _are_names(text[rest : sure.start()])):
            return text[:end], text[rest:]
    return (text[: sure.start()], text[sure.start() :].lstrip(".,: ")) if sure else ("", text)


def _is_title(text: str, start: int, end: int) -> bool:
    """Whether what looks like more names is a title, as in "O. Ade, Deep Tides, J. Sea Res."."""
    if not re.match(INITIALS, text) or _LISTED.match(text, start):
        return False
    has_several = ", " in text[: start - 2] and "." not in text[start:end]
    return has_several or not _LISTED.search(text, start, end)


def _are_names(text: str) -> bool:
    """Whether the text is the end of a list of names, some of which may be in lower case."""
    words = text.split()
    lower = [
        word for word in words if word.islower() and not re.fullmatch(f"and|{ANY_PARTICLE}", word)
    ]
    is_worded = len(lower) > 2 or not _FUNCTION_WORDS.isdisjoint(lower) or ": " in text
    # "Tides and Waves" is more likely a title than the last two of the names.
    is_ended = re.search(r"(?:^|[,.] )(?:and|&)(?: \S+){1,6}$| et al\b\.?$", text)
    return bool(is_ended) and (not is_worded or 8 * len(lower) < len(words))


def names_in(byline: str) -> tuple[list[str], bool]:
    """Return the names, given name first, and whether the list is cut short, as by "et al.".

    >>> names_in("Ade, O., Brin, Jr., K., et al."), names_in("Ade, Ola and Brin, Kai.")
    ((['O. Ade', 'K. Brin Jr.'], True), (['Ola Ade', 'Kai Brin'], False))
    """
    text, others = _AND_OTHERS.subn("", _EDITORS.sub("", byline.strip()))
    text = re.sub(rf"\.$(?<=[^\W\d_]{{2}}\.)(?<!\b{JUNIOR}\.)", "", text.strip(" ,:"))
    text, elided = re.subn(_ELLIPSIS, "", re.sub(r"[*∗†‡]", "", text))
    has_more = bool(others or elided)
    groups = [_parts(group) for group in re.split(r";|(?<![^ .,])(?:and|AND|&)(?![^ ,])", text)]
    parts = [part for group in groups for part in group]
    has_initials = any(_ARE_INITIALS.fullmatch(part) and len(part) < 12 for part in parts[1:3])
    if has_initials and not (text.isupper() and re.match(INITIALS, text)):
        names = _paired(parts)
    elif len(parts) > 1 and all(len(group) % 2 == 0 for group in groups) and _is_inverted(parts):
        names = [[family, given] for family, given in zip(parts[::2], parts[1::2], strict=True)]
    elif len(parts) > 1 and " " not in parts[0] and len(groups[0]) > 1:
        names = [parts[:2], *([part] for part in parts[2:])]
    else:
        return [person for part in parts for person in _uninverted(part)], has_more
    return [person for name in names for person in _people(*name)], has_more


def _parts(group: str) -> list[str]:
    return list(filter(None, map(str.strip, _COMMA.split(group))))


# The same names recur in many lists.
@lru_cache(maxsize=50_000)
def _people(*parts: str) -> list[str]:
    return people([piece for part in parts for piece in part.split(",")])


@lru_cache(maxsize=50_000)
def _uninverted(name: str) -> list[str]:
    """Put the given name first in a name without a comma: "Ade OK" becomes "OK Ade"."""
    is_in_order = re.match(INITIALS, name) or re.search(rf"\b(?:{JUNIOR}\.?|II+)$", name)
    return [name.replace(",", "")] if is_in_order else initials_last([name])


def _paired(parts: list[str]) -> list[list[str]]:
    names: list[list[str]] = []
    for part in parts:
        is_given = _ARE_INITIALS.fullmatch(part) or (names and " " not in names[-1][0])
        if names and len(names[-1]) == 1 and is_given and len(part) < 20:
            names[-1].append(part)
        else:
            names.append([part])
    return names


def _is_inverted(parts: list[str]) -> bool:
    """Whether the parts alternate as "Family, Given". Most family names are one word."""
    families = [re.sub(rf"^(?:{ANY_PARTICLE} )+", "", part) for part in parts[::2]]
    return 2 * sum(" " not in family for family in families) > len(families)
