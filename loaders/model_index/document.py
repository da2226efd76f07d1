"""YAML as model-index uses it: keys in any case, and one value where there may be a list."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from citewalk.graph import limits
from citewalk.graph.model.records import Record, ResultRecord
from citewalk.graph.model.text import squash
from citewalk.loaders.fields import ALSO_NAMES, stated
from citewalk.loaders.input.file import TOO_DEEP, InputFile

# The base loader leaves every scalar as text, so a score of 69.30 stays as it was written.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Part:
    """A node of the document. Looking up a key in a scalar or a list gives an empty node."""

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

    @property
    def name(self) -> str | None:
        raw = self.part("name").raw
        return raw if isinstance(raw, str) and raw in ALSO_NAMES else self.text("name")

    def values(self, name: str = "") -> Iterator[tuple[str, str]]:
        """Yield each nested scalar, named by its keys. "PSNR" under "PSNR/SSIM" is just "PSNR"."""
        for key, raw in self.fields.items():
            inner = str(key)
            is_heading = not name or inner.casefold() in re.split(r" ?[/,&] ?", name.casefold())
            yield from Part(raw).values(inner if is_heading else f"{name} {inner}")
        items = self.raw if isinstance(self.raw, list) else [self.raw]
        if texts := [text for item in items if (text := Part(item).text())]:
            yield name, " / ".join(texts)
        for item in items if isinstance(self.raw, list) else ():
            yield from Part(item).values(name) if isinstance(item, dict) else ()


def as_one_method(records: list[Record]) -> list[Record]:
    """Give a model's results one `home`, so that they are one method even with no shared paper."""
    results = [record for record in records if isinstance(record, ResultRecord)]
    if len({result.paper or result.board for result in results}) > 1:
        home = min(result.board for result in results)
        for result in results:
            result.home = home
    return records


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
