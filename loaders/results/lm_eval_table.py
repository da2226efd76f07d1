"""The tables that lm-evaluation-harness prints, in a log or pasted into a page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from citewalk.graph import limits
from citewalk.graph.model.records import Record, ResultRecord, ScoreRecord
from citewalk.graph.model.text import clean, squash
from citewalk.loaders import fields
from citewalk.loaders.containers.markdown import LM_EVAL_HEADER
from citewalk.loaders.input.file import Format, InputFile, UnwantedError
from citewalk.loaders.model_index.document import as_one_method
from citewalk.loaders.results.layout import with_layout
from citewalk.loaders.results.lm_eval import KEPT, NAMING, NO_SCORE, TASK, limited, metric_name
from citewalk.loaders.tables.boards import Boards
from citewalk.loaders.tables.checkpoints import model_at
from citewalk.loaders.tables.headings import directed

# As in `hf (pretrained=lab/lantern), limit: None`, in that line's dict, or in the command.
_ARGUMENT = re.compile(
    rf"""\b({"|".join((*NAMING, *KEPT))}|limit|num_fewshot)"""
    r"""(?:=|': |(?<=limit): |(?<=fewshot): )["']?([^\s,"')}]+)"""
)
_RUN = re.compile(r"\bpretrained(?:=|':)|--model_args|\blimit: .*\bnum_fewshot: ")
_ROW = re.compile(r"[^|]*\|(.*)")


@dataclass
class _Run:
    arguments: dict[str, str]
    rows: list[tuple[str, dict[str, str]]] = field(default_factory=list)


def _runs(file: InputFile) -> list[_Run]:
    """The line that the harness prints above its tables says which model they are of."""
    runs, header, task = [_Run({})], list[str](), ""
    for number, line in enumerate(file.lines(), 1):
        if start := LM_EVAL_HEADER.search(line):
            header, task = [squash(cell) for cell in _cells(line[start.start() :])], ""
        elif header and (row := _ROW.match(line)) and len(cells := _cells(row[1], 0)) > 2:
            if re.search(r"[^-: ]", "".join(cells)):
                said = dict(zip(header, cells, strict=False))
                task = cells[0].lstrip("- ") or task
                arrows = "".join(cell for cell in cells if cell in ("↑", "↓"))
                runs[-1].rows.append((f"line {number}", said | {"task": task, "arrow": arrows}))
        else:
            header = []
            if _RUN.search(line):
                said = {n: text for n, text in _ARGUMENT.findall(line) if text != "None"}
                runs.append(_Run(said))
    return [run for run in runs if run.rows]


def _cells(line: str, start: int = 1) -> list[str]:
    return [clean(cell).strip("*` ") for cell in line.split("|")[start:]]


def _read(file: InputFile) -> Iterator[Record]:
    runs = _runs(file)
    boards = Boards(file, (said["task"] for run in runs for _, said in run.rows))
    records = [record for run in runs for record in _results(file, boards, run)]
    yield from with_layout(file, records)


def _results(file: InputFile, boards: Boards, run: _Run) -> list[Record]:
    if not (name := next(filter(None, map(run.arguments.get, NAMING)), None)):
        path = PurePath(file.name)
        name = path.parent.name if path.stem.lower() == "readme" else path.stem
        file.notes.append(f"it names no model above a table, so those results go by “{name}”")
    model = model_at(name)
    kept = {n: text for n, text in run.arguments.items() if n in (*KEPT, "limit")} | model.settings
    results: dict[tuple[str, str], ResultRecord] = {}
    seen: dict[tuple[str, str, str], ScoreRecord] = {}

    def add(place: str, said: dict[str, str]) -> list[Record]:
        score = _score(said)
        shots = said.get("nshot") or run.arguments.get("num_fewshot", "")
        config = ({"shots": int(shots)} if shots.isdecimal() else {}) | kept
        board = limited(boards.of(said["task"], TASK), run.arguments.get("limit"))
        new = ResultRecord(**board, method=model.name, config=config)
        result = results.setdefault((said["task"], shots), new)
        earlier = seen.setdefault((said["task"], shots, score.name), score)
        if earlier.value != score.value:
            raise file.refusal(
                f"{place} gives {said['task']} a second {score.name}, and nothing says of which "
                "model. Write a line `pretrained=NAME` above each model's tables"
            )
        result.scores += (score,) if earlier is score else ()
        if len(result.scores) > limits.SCORE_COLUMNS:
            raise file.refusal(f"a task may have at most {limits.SCORE_COLUMNS:,} metrics")
        return []

    for place, said in run.rows:
        file.record(place, add, place, said)
    return as_one_method([*results.values()])


def _score(said: dict[str, str]) -> ScoreRecord:
    """Metrics are named as in the harness's JSON, so that both formats fill the same board."""
    if not said.get("metric") and not fields.stated(said.get("value")):
        raise UnwantedError(NO_SCORE)
    metric, direction = directed(said.get("metric", "") + said["arrow"])
    name = metric_name(metric, said.get("filter", ""))
    score = fields.score(name, said.get("value") or "-", direction=direction)
    if score.value is None:
        raise ValueError(f"its value '{score.raw}' is no number")
    return score


def _recognises(file: InputFile) -> bool:
    """The Markdown container offers a text that holds such tables as a part."""
    return isinstance(file.content, str) and bool(LM_EVAL_HEADER.search(file.content))


FORMAT = Format("lm-eval-table", _recognises, _read, takes_table=True)
