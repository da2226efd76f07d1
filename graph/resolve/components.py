"""Finding known methods inside a method's name, such as BERT in "BERT + DAE"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from citewalk.graph.model.papers import Paper
from citewalk.graph.model.records import MethodRecord
from citewalk.graph.model.text import squash
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.resolve.origin_fit import WIDELY_USED, Use, is_short, may_come_from

_WORD = re.compile(r"[^\W_]+\+\+|[^\W_]+")
# A known name may have a size as a suffix (ResNet50), a word as a prefix (SpanBERT), or a
# few more capitals (BERTSUM).
_STEMS = (
    re.compile(r"(.*[A-Za-z])(?:\d+[a-z]?|[Bb]ase|[Ll]arge)"),
    re.compile(r"[A-Z]?[a-z]+([A-Z]{4,})"),
    re.compile(r"([A-Z]{4})[A-Z]{2,3}"),
)
_LONGEST_NAME = 4


class Known(NamedTuple):
    record: MethodRecord
    origin: Paper
    sources: list[str]
    rest: list[str]  # The remaining words of the name in which the method was found.


def known_methods(name: str, use: Use, inputs: RuleInputs) -> Iterator[Known]:
    """Match from left to right and longest first, so "Transformer-XL" is not a Transformer."""
    words = _WORD.findall(name)[:30]
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + _LONGEST_NAME), start, -1):
            spelled = "".join(words[start:end])
            stems = [m[1] for rule in _STEMS if end == start + 1 and (m := rule.fullmatch(spelled))]
            looked_up = (_look_up(text, use, inputs) for text in (spelled, *stems))
            if found := next(filter(None, looked_up), None):
                extra = re.sub(f"(?i){re.escape(squash(found.record.name))}", "", squash(spelled))
                yield found._replace(rest=[*words[:start], *filter(None, [extra]), *words[end:]])
                start = end - 1
                break
        start += 1


def _look_up(spelled: str, use: Use, inputs: RuleInputs) -> Known | None:
    said = [
        item for item in inputs.catalogued(squash(spelled)) if _is_spelling(spelled, item.record)
    ]
    origins = {inputs.paper(record.origin) for _, record in said if record.origin}
    if len(origins) != 1:
        return None
    origin = origins.pop()
    record = next(record for _, record in said if record.origin)
    is_respelt = is_short(record.name) and spelled != "".join(_WORD.findall(record.name))
    if not may_come_from(origin, record.name, use, inputs, 0 if is_respelt else record.used_by):
        return None
    return Known(record, origin, sorted({source for source, _ in said}), [])


def _is_spelling(spelled: str, record: MethodRecord) -> bool:
    """Accept "Bert" and "bert" for BERT, but not "PALM" for PaLM or the word "zero" for ZeRO."""
    proper = "".join(_WORD.findall(record.name))
    if proper.lower() == "base":  # In "BERT-BASE" it is a size, not the method BASE.
        return False
    if len(proper) < 4 and record.used_by < WIDELY_USED:  # Short acronyms are ambiguous.
        return False
    is_coined = len(proper) > 3 and " " not in record.name and not proper[1:].islower()
    is_no_word = not proper.isupper() and (len(proper) > 5 or not proper.isalpha())
    is_loose = is_coined and (record.used_by >= WIDELY_USED // 2 or is_no_word)
    return spelled == proper or (
        is_loose and spelled in (proper.lower(), proper.capitalize(), proper.upper())
    )
