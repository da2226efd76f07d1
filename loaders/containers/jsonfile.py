"""JSON of any size: an array is streamed item by item, and JSON lines line by line."""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import IO, Any, TypeVar

import ijson
import numpy as np
from pydantic import ConfigDict

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.records import Model, Record
from citewalk.loaders.fields import lenient
from citewalk.loaders.input.file import TOO_DEEP, InputFile, explain

Items = Iterator[tuple[str, Any]]
"""Each parsed record of a file, with its place, such as "line 3"."""

_ESCAPE = re.compile(rb"\\.", re.DOTALL)
_NO_MARKS = bytes(code for code in range(256) if code not in b'"[]{}')
_STEPS = np.array([(code in b"[{") - (code in b"]}") for code in range(256)])


class Shape(Model):
    """The fields that we read of someone else's record. Others are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


AnyShape = TypeVar("AnyShape", bound=Shape)


def shaped(file: InputFile, place: str, shape: type[AnyShape], raw: object) -> AnyShape:
    """Validate a record. A null counts as absent, and a bad optional field is dropped."""
    if not isinstance(raw, dict):
        raise ValueError("it is null" if raw is None else "it is not a record")
    given = {name: value for name, value in raw.items() if value is not None}
    return lenient(file, place, shape, **given)


def each_record(
    file: InputFile,
    found: Items,
    shape: type[AnyShape],
    build: Callable[[InputFile, str, AnyShape], list[Record]],
) -> Iterator[Record]:
    """Validate and convert each record of a dump. An exact repeat is only counted."""

    def one(place: str, raw: object) -> list[Record]:
        return build(file, place, shaped(file, place, shape, raw))

    for place, raw in found:
        yield from file.record(place, one, place, raw, key=hash(repr(raw)))


def only(file: InputFile, shape: type[AnyShape], what: str) -> AnyShape:
    """Read a file that is a single record. `what` names its format in the error."""
    try:
        return shaped(file, "the file", shape, _whole(file))
    except InvalidInputError:
        raise
    except ValueError as error:
        raise file.refusal(f"it is not quite {what}: {explain(error)}") from error


@lru_cache(maxsize=1)
def keys_in(head: str) -> frozenset[str]:
    """The keys near the start of a JSON file, at any depth."""
    if not head.lstrip().startswith(("[", "{")):
        return frozenset()
    return frozenset(re.findall(r'"([\w-]{1,40})" ?:', head))


def items(file: InputFile) -> Items:
    """Yield the items of an array, the lines of JSON lines, or else the file's one object."""
    head = file.head.lstrip()
    if head.startswith("["):
        return _array(file)
    first_line = head.partition("\n")[0].rstrip()
    if first_line.endswith("}") or "\n" not in head:
        return _lines(file)
    return iter([("record 1", _whole(file))])


class _Nesting:
    """Tracks the nesting depth of JSON chunk by chunk, before the parser builds any of it."""

    def __init__(self) -> None:
        self._depth = self._quotes = 0
        self._half_escape = b""

    def is_too_deep(self, chunk: bytes) -> bool:
        plain = _ESCAPE.sub(b"", self._half_escape + chunk)
        self._half_escape = b"\\" if plain.endswith(b"\\") else b""
        marks = np.frombuffer(b" " + plain.translate(None, _NO_MARKS), np.uint8)
        quotes = self._quotes + np.cumsum(marks == ord('"'))
        depths = self._depth + np.cumsum(_STEPS[marks] * (quotes % 2 == 0))
        self._depth, self._quotes = int(depths[-1]), int(quotes[-1])
        return bool(depths.max() > limits.NESTING)


def _is_too_deep(text: str) -> bool:
    may_be = text.count("[") + text.count("{") > limits.NESTING
    return may_be and _Nesting().is_too_deep(text.encode())


class _Metered:
    """A stream of bytes for ijson that refuses a record which is too large or too deep."""

    def __init__(self, file: InputFile, text: IO[str]) -> None:
        self._file = file
        self._text = text
        self._nesting = _Nesting()
        self.since_record = 0

    def read(self, size: int) -> bytes:
        # The parser starts a string again with each chunk, so chunks must grow with the record.
        chunk = self._text.read(size and max(size, self.since_record // 4)).encode()
        self.since_record += len(chunk)
        if self.since_record > limits.DOCUMENT_SIZE:
            raise self._file.refusal(f"a record is larger than {limits.DOCUMENT_SIZE >> 20} MB")
        if self._nesting.is_too_deep(chunk):
            raise self._file.refusal(TOO_DEEP)
        return chunk


def _array(file: InputFile) -> Items:
    number = 0
    with file.decoded() as text:
        content = _Metered(file, text)
        try:
            for number, item in enumerate(ijson.items(content, "item", use_float=True), 1):
                content.since_record = 0
                yield f"record {number}", item
        except ijson.JSONError as error:
            raise file.refusal(f"the JSON is cut short or broken after record {number}") from error


def _lines(file: InputFile) -> Items:
    for number, line in enumerate(file.lines(), 1):
        if _is_too_deep(line):
            file.skip(f"line {number}", TOO_DEEP)
        elif line.strip():
            try:
                yield f"line {number}", json.loads(line)
            except ValueError as error:
                if not line.endswith("\n"):
                    raise file.refusal(f"the JSON is cut short in line {number}") from error
                file.skip(f"line {number}", "it is not valid JSON")


def _whole(file: InputFile) -> object:
    if _is_too_deep(text := file.text()):
        raise file.refusal(TOO_DEEP)
    try:
        return json.loads(text)
    except ValueError as error:
        raise file.refusal(f"the JSON is cut short or broken: {error}") from error
