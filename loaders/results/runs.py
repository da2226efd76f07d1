"""What the readers of harnesses share: a run's settings, its day, and the board of a part of it."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from citewalk.graph.model.protocols import is_shot_count
from citewalk.graph.model.records import ScoreRecord, Setting
from citewalk.graph.model.text import squash
from citewalk.loaders import fields
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.tables.headings import is_spread

_LONGEST_SETTING = 200
_SHOTS = re.compile(r"(?i)(?<![a-z\d])(\d+|zero)[ _-]?shots?(?![a-z])")
_ADDRESS = re.compile(r"(?i)(?:^|_)(?:url|host|endpoint)s?$")
_DISPERSION = re.compile(r"(?:var|stderr|std|sd)\d*|bootstrap.*|ci(?:[_/].*)?|.*_stderr")


def kept_settings(said: Mapping[str, object], *names: str) -> dict[str, Setting]:
    """Leave out prompts and addresses. If no setting counts the shots, one of `names` may.

    The count comes last, so that it outweighs a flag such as `shuffle_fewshot`.

    >>> kept_settings({"fewshot": 0, "judge": "http://lab.example", "cot": True}, "quiz_5_shot")
    {'cot': True, 'shots': 0}
    """
    given = fields.settings({n: value for n, value in said.items() if value not in (None, [], {})})
    kept: dict[str, Setting] = {
        name: value
        for name, value in given.items()
        if 0 < len(str(value)) <= _LONGEST_SETTING
        if "://" not in str(value) and not _ADDRESS.search(name)
    }
    counts = [kept.pop(n) for n in list(kept) if is_shot_count(n) and str(kept[n]).isdecimal()]
    named = {shots.lower().replace("zero", "0") for shots in _SHOTS.findall(" ".join(names))}
    if counts or len(named) == 1:
        kept["shots"] = int(str([*counts, *named][0]))
    return kept


def is_dispersion(metric: str) -> bool:
    return is_spread(metric) or bool(_DISPERSION.fullmatch(metric.lower()))


def asked_for(file: InputFile, score: ScoreRecord) -> ScoreRecord | None:
    """The score as `--metric NAME` or `--metric NAME=NEW` leaves it, if it does."""
    asked = [metric.partition("=") for metric in file.options.table.metrics]
    for name, _, new in asked:
        if squash(name) == squash(score.name):
            return ScoreRecord(**dict(score) | {"name": new or score.name})
    return None if asked else score


def part_of(board: dict[str, str], done: int | None, total: int | None) -> dict[str, str]:
    """A score on some of the samples gets its own board, even if the user names one.

    >>> part_of({"dataset": "Quiz"}, 3, 40), part_of({"dataset": "Quiz"}, 40, 40)
    ({'dataset': 'Quiz (3 of 40 samples)'}, {'dataset': 'Quiz'})
    """
    if done is None or (total is not None and done >= total):
        return board
    share = f"only {done}" if total is None else f"{done} of {total}"
    return board | {"dataset": f"{board['dataset']} ({share} samples)"}


def day(time: float | str) -> str:
    """The date of a time that is written out, or given in seconds since 1970."""
    if isinstance(time, str) and not re.fullmatch(r"\d{9,}(?:\.\d*)?", time):
        return fields.read_date(time)
    try:
        return datetime.fromtimestamp(float(time), UTC).date().isoformat()
    except (OverflowError, OSError):
        raise ValueError("its date is out of range") from None
