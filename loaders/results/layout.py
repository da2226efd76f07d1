"""The summary of how a wide table or a harness's output was read, which `load` shows."""

from collections.abc import Generator, Iterable

from citewalk.graph.model.privacy import short_name
from citewalk.graph.model.records import Layout, Record, ResultRecord
from citewalk.loaders.input.file import InputFile


def with_layout(
    file: InputFile, records: Iterable[Record], table: str | None = None
) -> Generator[Record, None, Layout]:
    """Yield the records, marking results with no paper as the user's own runs.

    Returns their `Layout`, which is also added to `file.layouts`.
    """
    layout = Layout(file=short_name(file.name), table=table)
    boards, scores, settings = (dict[str, object]() for _ in range(3))
    for record in records:
        if isinstance(record, ResultRecord):
            record.is_own_run = not record.paper
            layout.results, layout.first = layout.results + 1, layout.first or _in_words(record)
            boards[f"{record.task} on {record.dataset}"] = None
            scores |= dict.fromkeys(score.name for score in record.scores)
            settings |= record.config
        yield record
    layout.boards, layout.columns = list(boards), {"scores": [*scores], "settings": [*settings]}
    file.layouts.append(layout)
    return layout


def _in_words(result: ResultRecord) -> str:
    scores = ", ".join(f"{score.name} {score.raw}" for score in result.scores[:3])
    return f"{', '.join(filter(None, (result.method, result.paper)))}: {scores}"
