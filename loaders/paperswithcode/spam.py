"""Detecting the advertisements for telephone numbers that fill most of the last catalogue."""

import re
import unicodedata

from citewalk.graph.vocabulary import any_of

_NUMBER = re.compile(
    r"(?<![\d.])(?:\+\W{0,4}\d{1,3}(?:[^\w\n.,]{0,6}\d){9,11}"
    r"|8(?:00|33|44|55|66|77|88)[^\w\n]{1,6}\d{3}[^\w\n]{1,6}\d{4})(?!\d)|[☎📞✈]"
)
_TRADE = re.compile(rf"(?i)\b(?:{any_of('spam-words')})\b")
_QUESTION = re.compile(r"(?i)^\W*(?:how|what|can|does|do|is|why|c[oó]mo|qu[eé])\b.*\?|[¿]")
_ADDRESS = re.compile(r"https?://\S+")


def is_spam(name: str, description: str) -> bool:
    """An entry is spam if it has a telephone number, or several signs of travel or help desks.

    >>> is_spam("How do I reach a live agent?", ""), is_spam("Lantern", "Call +1 (888) 555-0100")
    (True, True)
    >>> is_spam("Time of Flight", "A depth of 800 to 1200 mm"), is_spam("1x1 Convolution", "")
    (False, False)
    """
    name, text = (unicodedata.normalize("NFKC", _ADDRESS.sub("", t)) for t in (name, description))
    if _NUMBER.search(name) or _NUMBER.search(text):
        return True
    signs = len(_TRADE.findall(name)) + bool(_QUESTION.search(name))
    return bool(signs) and signs + len({word.lower() for word in _TRADE.findall(text)}) > 1
