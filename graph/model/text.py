"""The forms in which text is kept, compared and searched."""

import hashlib
import html
import re
import unicodedata
from functools import lru_cache

# Colour codes, control characters, lone surrogates, non-characters and text-direction marks.
_UNSAFE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)
_WORD = re.compile(r"[^\W_]+")
INITIAL = re.compile(r"\b(?:[^\W_][a-z]*[A-Z\d][^\W_]*|[^\W_])")
_ASCII_FOLDED = bytes(code if chr(code).isalnum() else 32 for code in range(256)).lower()
_CLOSING_BRACKETS = re.compile(r"\(([^()]+)\)\.?$")
_SIGNS = str.maketrans({"@": " at ", "^": " to the ", "*": " star "})
_TAG = re.compile(
    r"</?(?:(i|b|u|em|strong|italic|bold|sub|sup|inf|sc|scp|tt|span|mml:\w+|jats:(?!p\b|title)\w+)"
    r"|p|br|jats:\w+)(?: [^<>=]{1,40}=[^<>]{0,200})? ?/?>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp;)?(#?\w{2,8};)")
LONGEST_WORD = 60  # Search engines cut longer words, each in its own way.
_LONGEST_SHORT_NAME = 40


def clean(text: str) -> str:
    """Reduce text to one line with single spaces and no terminal control codes."""
    if not text.isprintable():
        text = _UNSAFE.sub(" ", text)
    elif "  " not in text:
        return text.strip()
    return " ".join(text.split())


def without_markup(text: str) -> str:
    """Remove the HTML tags and entities that publishers leave in titles. Other brackets stay.

    >>> without_markup("<i>E. coli</i>, CO<sub>2</sub> &amp; a<b <mask>")
    'E. coli, CO2 & a<b <mask>'
    """
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    return _TAG.sub(lambda tag: "" if tag[1] else " ", text) if "<" in text else text


def words(text: str) -> list[str]:
    """The words of a text, without letter case or accents.

    >>> words("Schrödinger's GPT-3")
    ['schrodinger', 's', 'gpt', '3']
    """
    if text.isascii():
        found = text.encode().translate(_ASCII_FOLDED).decode().split()
    else:
        letters = unicodedata.normalize("NFKD", text).casefold()
        found = _WORD.findall("".join(c for c in letters if not unicodedata.combining(c)))
    may_be_long = not text.isascii() or len(text) > LONGEST_WORD + 2 * (len(found) - 1)
    if may_be_long and found and max(map(len, found)) > LONGEST_WORD:
        return [word[:LONGEST_WORD] for word in found]
    return found


def fold(text: str) -> str:
    """The form in which titles are compared and searched."""
    return " ".join(words(text))


@lru_cache(maxsize=10_000)
def slug(text: str) -> str:
    """The form in which names are compared. Unlike `fold`, it tells C from C++.

    >>> slug("Code Generation on C++ (test)")
    'code-generation-on-c-plus-plus-test'
    """
    spelled = unicodedata.normalize("NFKC", text).casefold()
    spelled = spelled.replace("+", " plus ").replace("#", " sharp ")
    return "-".join(_WORD.findall(spelled))


def method_key(name: str) -> str:
    """A key that ignores case and spacing, but keeps "BERT*" apart from "BERT"."""
    return "".join(name.casefold().split())


@lru_cache(maxsize=10_000)
def metric_key(name: str) -> str:
    """A key that ignores case and punctuation, except for `@`, `^` and `*`.

    >>> [metric_key(name) for name in ("pass@4", "Pass-at-4", "pass^4", "**F1**")]
    ['pass-at-4', 'pass-at-4', 'pass-to-the-4', 'f1']
    """
    return slug(name.replace("**", "").translate(_SIGNS)) or name


def loose(name: str) -> str:
    """A key that ignores case and hyphens, so that "Persona-Chat" equals "PersonaChat"."""
    return slug(name).replace("-", "")


def initials(phrase: str) -> str:
    """Abbreviate a phrase to its initials. A word that is already an acronym is kept whole.

    >>> initials("Word Error Rate"), initials("Mean IoU"), initials("Sentence-BERT")
    ('wer', 'miou', 'sbert')
    """
    letters = "".join(INITIAL.findall(phrase))
    return letters.lower() if letters.isascii() else squash(letters)


def dataset_key(name: str) -> str:
    return slug(name) or name


def short_names(title: str) -> list[str]:
    """The names before a title's colon and in its closing brackets.

    >>> short_names("OPT: Open Pre-trained Transformers"), short_names("A Challenge (ConvAI2)")
    (['OPT'], ['ConvAI2'])
    """
    if ":" not in title and ")" not in title:
        return []
    head, colon, _ = title.partition(":")
    names = [head] if colon else []
    if ")" in title and (brackets := _CLOSING_BRACKETS.search(title)):
        names.append(brackets[1])
    return [name.strip() for name in names if 0 < len(name.strip()) <= _LONGEST_SHORT_NAME]


@lru_cache(maxsize=10_000)
def squash(name: str) -> str:
    """A name as one searchable word, so that "GPT-3" finds "GPT3"."""
    return "".join(words(name))[:LONGEST_WORD]


def digest(*parts: object, length: int = 12) -> str:
    """A short fingerprint that is the same in every run."""
    text = "\x1f".join(map(str, parts))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def count(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun.

    >>> count(1, "result"), count(1200, "result")
    ('1 result', '1,200 results')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shorten(text: str, length: int = 80) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
