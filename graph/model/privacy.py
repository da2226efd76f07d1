"""Removing what must not be passed on: credentials, and paths on the user's disk.

Credentials are removed before a record is stored. A file's path is stored, because the source is
known by it, but everything derived from the records has only its short name.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from citewalk.graph.model.text import digest
from citewalk.graph.vocabulary import any_of

Value = TypeVar("Value")

_SECRET_NAME = re.compile(
    rf"(?:^| )(?:{any_of('secret-names')}|(?:{any_of('secret-key-kinds')}) ?keys?(?: ?id)?)(?: |$)"
    r"|(?:^| )(?:\w*token|auth|pwd|sig|\w*sess(?:ion)? ?id)$"
)
_SERVICE = re.compile(any_of("services-with-keys"))
_TOKENIZER_SETTING = re.compile(rf"\b(?:{any_of('harmless-token-kinds')}) ?token$")
_NO_SECRET = re.compile(r"(?i)|true|false|none|null|yes|no|-?\d{0,6}(?:\.\d+)?|[<\[].*[>\]]")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+=%~-]{16,}")
# The prefixes by which services make their tokens easy to recognise.
_KNOWN_TOKEN = re.compile(
    r"\b(?:(?:hf_|gh[pousr]_|gsk_|AKIA|ASIA)[A-Za-z0-9]{16,}"
    r"|(?:sk-|glpat-|github_pat_|xox[abps]-|AIza)(?=[\w-]{0,60}?[A-Za-z0-9]{16})[\w-]+"
    r"|eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*)"
    r"|(?:(?<=hooks\.slack\.com/)|(?<=/api/webhooks/)|(?<=api\.telegram\.org/))(?!hidden\b)[\w:/-]+"
)
# The parameters of a signed URL. They change with each signature, so they identify no file.
_SIGNING = re.compile(
    r"(?i)x-(?:amz|goog)-.+|signature|expires|policy|key-pair-id|(?:aws|google)access(?:key)?id"
)
_AZURE_SIGNING = re.compile(r"s(?:[eiprstv]|pr|rt|ip|k\w+)")
_LOGIN = re.compile(r"(://|^url:)[^/\s?#]*@")
_PARAMETERS = re.compile(r"[?#][^\s#\"'<>]+")
_SESSION = re.compile(r"(?i);jsessionid=[^\s?#\"'<>]*")
_ASSIGNMENT = re.compile(
    r"""(?:(?<![\w-])--([\w.-]+)\ |(?<![\w.-])([\w.-]+)["']?\ ?[=:]\ ?)["']?([^\s,;&"'}]*)""",
    re.VERBOSE,
)
_COMMIT = re.compile(r"[0-9a-f]{40}")

_ABSOLUTE = re.compile(r"(?:file://)?(?:/|[A-Za-z]:[\\/]|\\\\)")
_PATH_IN_TEXT = re.compile(
    r"""(?<![^\s=,"'\[])(?:(?:file://)?/[\w.-]+/|[A-Za-z]:[\\/])[^\s,;"'\]]+"""
)
_HOME = re.compile(r"(?i)^(?:(?:.*?/)?(?:homes?\d*|users?|scratch\d*)/[^/]+|/root)(?=/|$)")
_UNTELLING = re.compile(r"\.eval_results|[0-9a-f]{40}|external|[A-Za-z]:|file:")
_PART_OF_FILE = re.compile(r"\?(?:sheet|column|task|dataset|of)=.*")


def is_credential(name: str, value: object) -> bool:
    """Whether a column, a setting or a URL parameter holds a credential.

    >>> is_credential("openaiApiKey", "x1"), is_credential("hub_token", "abc")
    (True, True)
    >>> is_credential("pad_token", "eos"), is_credential("sort_key", "length")
    (False, False)
    """
    if _NO_SECRET.fullmatch(text := str(value)) and not (text.isdigit() and "pass" in name.lower()):
        return False
    words = _words(name)
    return bool(
        (_SECRET_NAME.search(words) and not _TOKENIZER_SETTING.search(words))
        or (words.endswith("key") and _RANDOM.fullmatch(text))
        or (_SERVICE.fullmatch(words) and len(text) >= 24 and _RANDOM.fullmatch(text))
        or _KNOWN_TOKEN.search(text)
    )


def holds_credential(name: str, value: object) -> bool:
    """Like `is_credential`, but also for one inside the value, as in a command line or in JSON.

    >>> holds_credential("model_args", "pretrained=gpt2,token=abc"), holds_credential("k", "a=b")
    (True, False)
    """
    text = without_credentials(value) if isinstance(value, str) and "://" in value else str(value)
    inner = ((flag or key, said) for flag, key, said in _ASSIGNMENT.findall(text))
    return is_credential(name, value) or any(is_credential(*pair) for pair in inner)


def without_credentials(text: str) -> str:
    """Remove logins, tokens and signatures from every URL in the text.

    >>> without_credentials("https://me:pw@lab.example/r.csv?private_token=abc&ref=main")
    'https://lab.example/r.csv?ref=main'
    """
    if "@" in text:
        text = _LOGIN.sub(r"\1", text)
    if "=" in text:
        text = _PARAMETERS.sub(_public_parameters, _SESSION.sub("", text))
    return _KNOWN_TOKEN.sub("hidden", text)


def download_name(url: str) -> str:
    """The name under which a source that was downloaded from this URL is stored.

    A random value in an unknown parameter may be a credential or the file's id. It is replaced by
    its checksum, which keeps two files apart and reveals nothing.

    >>> download_name("https://lab.example/get?k=9fK2mQ7xLp04ZrT8&token=abc")
    'https://lab.example/get?k=hidden-07d20153'
    """

    def masked(parameter: re.Match[str]) -> str:
        name, value = parameter.groups()
        is_random = _RANDOM.fullmatch(value) and not _COMMIT.fullmatch(value)
        is_unclear = (is_random or name.lower() == "key") and not value.startswith("hidden-")
        is_sure = _SIGNING.fullmatch(name) or _SECRET_NAME.search(_words(name))
        is_masked = is_unclear and not is_sure and not _KNOWN_TOKEN.search(value)
        return f"{name}=hidden-{digest(value, length=8)}" if is_masked else parameter[0]

    return without_credentials(re.sub(r"(?<=[?&#])([\w.%-]+)=([^&#]+)", masked, url))


def public_settings(settings: Mapping[str, Value]) -> dict[str, Value | str]:
    """Drop the settings that hold a credential, and shorten absolute paths.

    >>> public_settings({"hf_token": "abc", "weights": "/home/ola/runs/7/best.pt", "shots": 5})
    {'weights': '7/best.pt', 'shots': 5}
    """
    return {
        name: public_text(value) if isinstance(value, str) else value
        for name, value in settings.items()
        if not holds_credential(name, value)
    }


@lru_cache(maxsize=10_000)
def short_name(source: str) -> str:
    """Shorten a file's path to its folder and name. URLs and other sources are unchanged.

    >>> short_name("/home/ola/tides/runs.csv?sheet=a"), short_name("/home/ola/runs.csv")
    ('tides/runs.csv', 'runs.csv')
    """
    if not _ABSOLUTE.match(source):
        return source
    path = _PART_OF_FILE.sub("", source).replace("\\", "/").rstrip("/")
    *folders, name = (_HOME.sub("", path) or "~").split("/")
    telling = [folder for folder in folders if folder and not _UNTELLING.fullmatch(folder)]
    return "/".join([*telling[-1:], name])


def short_sources(sources: Iterable[str]) -> list[str]:
    return sorted(set(map(short_name, sources)))


@lru_cache(maxsize=10_000)
def _words(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)).lower()


def _public_parameters(found: re.Match[str]) -> str:
    mark, listed = found[0][0], found[0][1:]
    pairs = [pair.partition("=") for pair in listed.split("&")]
    is_azure = any(name == "sig" for name, _, _ in pairs)

    def is_private(name: str, value: str) -> bool:
        is_signing = _SIGNING.fullmatch(name) or (is_azure and _AZURE_SIGNING.fullmatch(name))
        return bool(is_signing or _SECRET_NAME.search(_words(name))) or is_credential(name, value)

    kept = [
        name + equals + value
        for name, equals, value in pairs
        if not value or not is_private(name, value)
    ]
    return mark + "&".join(kept) if kept else ""


def public_text(text: str) -> str:
    """Remove credentials from the text, and shorten its absolute paths."""
    if _ABSOLUTE.match(text) and _PATH_IN_TEXT.match(text) and "=" not in text:
        return short_name(text)  # The whole text is one path, which may contain spaces.
    return _PATH_IN_TEXT.sub(lambda path: short_name(path[0]), without_credentials(text))
