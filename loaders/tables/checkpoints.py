"""A short name for a model that a file gives only as the path of its checkpoint."""

import re
from typing import NamedTuple

from citewalk.graph.model.text import digest
from citewalk.graph.vocabulary import any_of

_ABSOLUTE = re.compile(r"(?:file://)?(?:~\w*|[A-Za-z]:|\$\w+)?[/\\](?=[^ ])")
_HOME = re.compile(r"(?i)^(?:.*?/(?:home\w*|users?|scratch|u)/[^/]+|/root|~\w*|[a-z]:|\$\w+)(?=/.)")
_HUB_CACHE = re.compile(r"models--([^/]+)/snapshots/([^/]+)$")
_ANY_FOLDER = re.compile(any_of("generic-folders"), re.IGNORECASE)
_STAGE = re.compile(f"(?i)(?:{any_of('training-stages')})++")


class Model(NamedTuple):
    name: str
    settings: dict[str, str]
    """Settings that distinguish it from a checkpoint of the same name in another folder."""


def model_at(text: str) -> Model:
    r"""Name a model by its last two folders, and more if both give only a stage of training.

    The name depends on the path alone, so it is the same whatever else is loaded.

    >>> model_at("/home/ola/runs/low-rate/checkpoint-500/")
    Model(name='low-rate/checkpoint-500', settings={})
    >>> model_at(r"C:\Users\ola\thesis\may\lantern-7b")
    Model(name='may/lantern-7b', settings={'checkpoint id': '3abb58'})
    """
    if not _ABSOLUTE.match(text):
        return Model(text, {})
    path = text.removeprefix("file://").replace("\\", "/").rstrip("/")
    if cached := _HUB_CACHE.search(path):
        return Model(cached[1].replace("--", "/"), {"revision": short_revision(cached[2])})
    folders = [name for name in _HOME.sub("", path).split("/") if name] or [text]
    telling = [name for name in folders if not _ANY_FOLDER.fullmatch(name)] or folders[-1:]
    start = max(len(telling) - 2, 0)
    while start and _STAGE.fullmatch(telling[start]) and _STAGE.fullmatch(telling[start + 1]):
        start -= 1
    settings = {"checkpoint id": digest(*telling, length=6)} if start else {}
    return Model("/".join(telling[start:]), settings)


def short_revision(revision: str) -> str:
    return revision[:8] if re.fullmatch(r"[0-9a-f]{40}", revision) else revision
