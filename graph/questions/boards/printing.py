"""The names that a table prints for its rows and columns, and the user's changes to them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, NamedTuple

from pydantic import Field

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.answers.options import About, several
from citewalk.graph.errors import Candidate, InvalidInputError, NotFoundError
from citewalk.graph.model.measures import quantity
from citewalk.graph.model.own_names import OURS
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.model.text import loose, shorten
from citewalk.graph.names.naming import checked
from citewalk.graph.questions.boards.score_columns import Column

Labels = Annotated[
    str | Sequence[str], About("Print a row or column under another name: OLD=NEW. Repeatable.")
]
Digits = Annotated[int | None, About("Round the scores to this many decimals.", (0, 10))]

_DESCRIPTION = re.compile(r" (?:\(|with |[A-Za-z-]+ (?:[cC]lassification|[rR]ecognition)$)|: ")
_SHORT, _TELLING_SETTINGS = 14, 3


class Printing(Model):
    """How the answer is printed as a table."""

    rows: list[str]
    metrics: list[str] = Field(description="One for each column, like `datasets`.")
    datasets: list[str]
    digits: int | None
    from_tables: list[str] = Field(description="The rows' names that a paper's table gave.")


class Named(NamedTuple):
    label: str
    config: Mapping[str, Setting]
    paper: PaperRef | None
    results: Sequence[str | None]
    is_own: bool
    is_from_table: bool


class _Slot(NamedTuple):
    """A printed name, with what means it alone, and what may mean several."""

    names: list[str]
    place: int
    own: list[str | None]
    shared: list[str | None]

    def rename(self, renamed: Mapping[str, str]) -> None:
        """Rows that share a name keep the remarks that tell them apart."""
        printed, label = self.names[self.place], "".join(filter(None, self.shared[:1]))
        remark = printed.removeprefix(label) if printed.startswith(f"{label} (") else ""
        for old in filter(None, (*self.shared, *self.own)):
            if new := renamed.get(loose(old)):
                is_whole = old in self.own and old not in self.shared
                self.names[self.place] = new if is_whole else new + remark


def printing(
    rows: Sequence[Named], columns: Sequence[Column], labels: Labels, digits: Digits
) -> Printing:
    names, datasets = list(_row_names(rows, columns)), _datasets(columns)
    metrics = [column.metric for column in columns]
    slots = [
        *(
            _Slot(names, n, [names[n], *row.results], [row.label, row.paper and row.paper.id])
            for n, row in enumerate(rows)
        ),
        *(_Slot(metrics, n, [column.metric], []) for n, column in enumerate(columns)),
        *(
            _Slot(datasets, n, [datasets[n], column.benchmark.id], [column.dataset])
            for n, column in enumerate(columns)
        ),
    ]
    known = {loose(name) for slot in slots for name in (*slot.own, *slot.shared) if name}
    renamed = dict(_read(label, known, [*names, *metrics]) for label in several(labels))
    for slot in slots:
        slot.rename(renamed)
    found = [
        name
        for name, row in zip(names, rows, strict=True)
        if row.is_from_table and name.startswith(row.label)
    ]
    return Printing(
        rows=names, metrics=metrics, datasets=datasets, digits=digits, from_tables=found
    )


def _read(label: str, known: set[str], names: list[str]) -> tuple[str, str]:
    """Either name may hold an equals sign, so the longest OLD that the table has is taken."""
    ways = [
        (label[: sign.start()], label[sign.end() :]) for sign in re.finditer("=", checked(label))
    ]
    if not ways or not ways[-1][1].strip():
        raise InvalidInputError(f"A label is OLD=NEW, such as Accuracy=Acc. “{label}” is not.")
    for old, new in reversed(ways):
        if loose(old) in known:
            return loose(old), checked(new)
    raise NotFoundError(
        f"The table has no row or column “{shorten(ways[0][0])}” to label.",
        [Candidate("label", name, "") for name in dict.fromkeys(names)],
    )


def _row_names(rows: Sequence[Named], columns: Sequence[Column]) -> Iterator[str]:
    """Each row's label, with the settings or the year that tell it from rows of that name."""
    shown, alike = {quantity(column.metric) for column in columns}, defaultdict(list)
    for row in rows:
        alike[row.label].append(row)
    for row in rows:
        telling = [
            key if value is True else f"{key}={shorten(str(value), 30)}"
            for key, value in row.config.items()
            if value is not None and quantity(key) not in shown
            if any(other.config.get(key) != value for other in alike[row.label])
        ]
        if not telling and row.paper and any(o.paper != row.paper for o in alike[row.label]):
            telling = [row.paper.appeared[:4]] if row.paper.appeared else []
        telling = telling[:_TELLING_SETTINGS] + ["ours"] * (
            row.is_own and not OURS.search(row.label)
        )
        yield row.label + (f" ({', '.join(telling)})" if telling else "")


def _datasets(columns: Sequence[Column]) -> list[str]:
    """For each column, the shortest of three names that no other board here has."""
    boards = {
        c.benchmark.id: (_DESCRIPTION.split(c.dataset)[0], c.dataset, c.benchmark.name)
        for c in columns
    }
    uses = Counter(name for names in boards.values() for name in set(names))
    chosen = {
        board: next(n for n in names[len(names[1]) <= _SHORT :] if uses[n] == 1 or n == names[2])
        for board, names in boards.items()
    }
    return [chosen[column.benchmark.id] for column in columns]
