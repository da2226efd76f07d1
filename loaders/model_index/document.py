"""YAML as model-index uses it: keys in any case, and one value where there may be a list."""

from typing import Any

import yaml

from citewalk.graph import limits
from citewalk.graph.model.text import squash
from citewalk.loaders.fields import stated
from citewalk.loaders.input.file import TOO_DEEP, InputFile

# The base loader leaves every scalar as text, so a score of 69.30 stays as it was written.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Part:
    """A mapping in the document. Anything else reads as an empty one."""

    def __init__(self, raw: object) -> None:
        self.raw = raw
        self.fields: dict[str, Any] = raw if isinstance(raw, dict) else {}
        self._by_key = {squash(str(key)): value for key, value in self.fields.items()}

    def part(self, *names: str) -> "Part":
        return Part(next((self._by_key[name] for name in names if name in self._by_key), None))

    def parts(self, *names: str) -> list["Part"]:
        raw = self.part(*names).raw
        found = [Part(item) for item in (raw if isinstance(raw, list) else [raw])]
        return [part for part in found if part.fields or part.text()]

    def text(self, *names: str) -> str | None:
        """This scalar, or the first of these fields that has one."""
        if isinstance(self.raw, str):
            return None if self.raw == "~" else stated(self.raw)
        return next(filter(None, (self.part(name).text() for name in names)), None)


def parse(file: InputFile, text: str) -> Part:
    try:
        _check_size(file, text)
        return Part(yaml.load(text, _LOADER))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"the YAML is broken near line {mark.line + 1 if mark else 1}"
        raise file.refusal(f"{cause}: {getattr(error, 'problem', 'it is not text')}") from error


def _check_size(file: InputFile, text: str) -> None:
    """Aliases can make a few lines stand for billions of values, so count before building."""
    total = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _LOADER):
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start
        if len(opened) > limits.NESTING:
            raise file.refusal(TOO_DEEP)
        if total > limits.YAML_VALUES:
            raise file.refusal(f"with its aliases it has more than {limits.YAML_VALUES:,} values")
