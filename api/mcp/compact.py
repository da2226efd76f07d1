"""Shrinks an answer's JSON for an agent, which pays for every token."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import to_json

from citewalk.api.present import wording
from citewalk.graph.answers.answer import Answer, PaperRef
from citewalk.graph.model.text import shorten
from citewalk.graph.questions.maps.field import Map

BUDGET = 7_500
"""The most bytes in an answer, unless the agent asks for evidence or gives a limit."""
_EVIDENCE = frozenset(
    """
    evidence main_path_evidence sources id_links other_titles labels former_ids former_methods links
    fingerprints problems citations unplaced rows places sentences intents
    protocol_reasons provenance_reason versions authorships
    """.split()  # noqa: SIM905
)
_SAID_ELSEWHERE = frozenset(("limit", "cells", "method_id", "printing"))
_WHOLE = frozenset(("advice", "columns", "values", "results", "topics"))
_SACRIFICED = {"placed": 4, "scores": 20, "papers": 2, "records": 0}
"""When choosing which list to cut, the size of these is multiplied by this weight."""
_TEXT = 600


def compact(answer: Answer, finding: str | None, evidence: bool, budget: int) -> str:
    """Drop empty fields, then cut the end off the largest list until the JSON fits the budget."""
    lines = {"purposes"} if isinstance(answer, Map) and not evidence else set()
    body = _lean({"finding": finding} | answer.model_dump(mode="json", exclude=lines), evidence)
    cut: dict[str, str] = {}
    lengths = {name: len(listed) for name, listed in _lists(body)}
    while len(to_json(body)) + len(to_json(cut)) > budget:
        longer = [(name, listed) for name, listed in _lists(body) if len(listed) > 1]
        if not longer:
            break
        name, listed = max(longer, key=lambda e: len(to_json(e[1])) * _SACRIFICED.get(e[0], 1))
        del listed[len(listed) - 1 - len(listed) // 8 :]
        cut[name] = f"the first {len(listed)} of {lengths[name]}"
    return to_json(body | ({"shortened": cut} if cut else {})).decode()


def _lean(value: Any, evidence: bool, name: str = "") -> Any:
    match value:
        case {"id": str(), "title": _, "year": _} if len(value) == 3 and not evidence:
            year = f" ({wording.year(PaperRef(**value))})" if value["year"] else ""
            return f"{value['id']} {shorten(value['title'] or '', 100)}".strip() + year
        case {"metric": str(), "raw": str(), "converted": None, "off_scale": False}:
            return f"{value['metric']} {wording.as_written(value['raw'])}"
        case {"command": str(), "arguments": dict()}:
            return value
        case dict():
            return {
                key: _lean(item, evidence, key)
                for key, item in value.items()
                if item not in (None, "", [], {}) and (item is not False or not name)
                if key not in _SAID_ELSEWHERE
                and (evidence or key not in _EVIDENCE or type(item) is int)
            }
        case list():
            return [_lean(item, evidence, name) for item in value]
        case str() if name == "purpose_reason" and not evidence:
            return shorten(value, _TEXT // 2)
        case str() if name in ("abstract", "description") and not evidence:
            return shorten(value, _TEXT)
    return value


def _lists(body: dict[str, Any], path: str = "") -> Iterator[tuple[str, list[Any]]]:
    """The lists that may be cut, by path. Advice and lists that line up with others stay whole."""
    for name, value in body.items():
        if isinstance(value, dict):
            yield from _lists(value, f"{path}{name}.")
        elif isinstance(value, list) and name not in _WHOLE:
            yield path + name, value
        for place, item in enumerate(value if isinstance(value, list) and name != "advice" else ()):
            if isinstance(item, dict):
                yield from _lists(item, f"{path}{name}.{place}.")
