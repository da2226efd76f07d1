"""Terminal views of leaderboards, comparisons, origins and methods."""

from collections.abc import Iterable, Mapping

from rich.text import Text

from citewalk.api.present import terminal, wording
from citewalk.api.present.reports import scores
from citewalk.api.present.reports.scores import best_of, tidy
from citewalk.api.present.terminal import GUESS, Detail, Rows, View, heading, more, table
from citewalk.graph.model.measures import quantity
from citewalk.graph.model.records import Setting
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.boards.compare import Compared, Comparison
from citewalk.graph.questions.boards.leaderboard import Leaderboard, LinkedPaper, Standing
from citewalk.graph.questions.boards.methods import MethodAnswer, Use
from citewalk.graph.questions.boards.origins import Feeder, Origins
from citewalk.graph.questions.boards.score_columns import Column
from citewalk.graph.questions.boards.selection import WITH_CODE
from citewalk.graph.questions.inventory import Benchmarks

_REASONS_SHOWN = 4
_SETTINGS_LENGTH = 160


def benchmarks(answer: Benchmarks) -> View:
    rows = (
        (item.name, f"{item.results:,}", wording.listing(item.metrics, 2), Text(item.id, "cyan"))
        for item in answer.items
    )
    yield table("Benchmark", ">Results", "Metrics", "Id", rows=rows)
    yield from more(answer)


def leaderboard(answer: Leaderboard) -> View:
    yield heading(answer.benchmark.name)
    if answer.metric:
        if answer.direction == "unknown":
            first = "Lowest" if answer.columns[0].lowest_first else "Highest"
            order = f"{first} {answer.metric} first (direction unknown)"
        else:
            order = f"Ranked by {answer.metric} ({answer.direction} is better)"
        shown = {column.metric for column in answer.columns}
        others = [metric.name for metric in answer.metrics if metric.name not in shown]
        also = f" Also by --metric: {wording.listing(others, 8)}." if others else ""
        yield Text(f"{order}.{also}")
        if answer.direction != "unknown":
            yield Detail(Text(f"That direction is {answer.direction_basis}.", "dim"))
    yield from _filters(answer)
    is_ranked, digits = answer.direction != "unknown", answer.printing.digits
    rows: Rows = (
        (
            wording.rank(item.rank if is_ranked else None),
            _label(item, name) + Text(" (joined?)" * item.inferred, GUESS) + _remarks(item),
            Text(_first_cell(answer, item), "bold" * is_ranked if item.rank else "dim"),
            *(tidy(column, *column.cell(item), digits) for column in answer.columns[1:]),
            _settings(item.config, answer.columns),
            item.date or "",
            _linked(item.paper),
            "".join(item.repositories[: WITH_CODE in answer.filters]),
        )
        for item, name in zip(answer.items, answer.printing.rows, strict=True)
    )
    if answer.items:
        metrics = [f">{name}" for name in answer.printing.metrics] or [""]
        rest = "Configuration", "Date", "Reported in", "Code"
        yield table(">Rank", "Method", *metrics, *rest, rows=rows)
    yield from more(answer, shown=min(answer.limit, len(answer.items)))
    if any(item.name_reason for item in answer.items):
        yield Text("~ marks a name that was found in a paper's table, by its score.", GUESS)
    if any(item.inferred for item in answer.items):
        yield Text(
            "(joined?) marks two sources' rows joined by a guess. --no-inferred parts them.", GUESS
        )


def _first_cell(answer: Leaderboard, item: Standing) -> str:
    digits, first = answer.printing.digits, answer.columns[:1]
    if digits is not None:
        return "".join(tidy(column, *column.cell(item), digits) for column in first)
    return "".join(column.cell(item)[1] or "" for column in first)


def _remarks(item: Standing | Use) -> Text:
    said = [*item.protocol, *["reproduced"] * (item.provenance == "reproduced")]
    return Text.assemble(("~" * bool(item.name_reason), GUESS), (wording.protocol(said), "magenta"))


def comparison(answer: Comparison) -> View:
    columns, items, printed = answer.columns, answer.items, answer.printing
    bests = [
        best_of(column, [item.values[n] for item in items]) for n, column in enumerate(columns)
    ]
    rows: Rows = (
        (
            _label(item, name)
            + Text("*" * item.by_paper, GUESS)
            + Text(wording.protocol(item.protocol), "magenta"),
            *(
                Text(
                    tidy(column, value, raw, printed.digits) or "-",
                    "bold" if value == best is not None else "",
                )
                for column, best, value, raw in zip(
                    columns, bests, item.values, item.cells, strict=True
                )
            ),
            _settings(scores.with_runs(item.config, item.runs), columns),
            Text(" ".join(paper.id for paper in item.papers), "cyan"),
        )
        for item, name in zip(items, printed.rows, strict=True)
    )
    yield from _filters(answer)
    if items:
        metrics = map(scores.heading, columns, printed.metrics)
        headings = map(">{}\n{}".format, printed.datasets, metrics)
        yield table("Method", *headings, "Configuration", "Reported in", rows=rows)
    yield from more(answer, shown=min(answer.limit, len(items)))


def _filters(answer: Leaderboard | Comparison) -> View:
    if answer.filters:
        yield Text(f"Results {', '.join(answer.filters)}.")


def _label(item: Standing | Compared, printed: str) -> Text:
    """The settings have a column of their own here, so only a name that the user gave is taken."""
    if not printed.startswith(f"{item.label} (") and printed != item.label:
        return Text(printed)
    text = item.label if item.method or item.paper else ""
    return Text(text + " (ours)" * item.is_own, "" if item.method else "italic")


def _settings(config: Mapping[str, Setting], columns: list[Column]) -> str:
    shown = {quantity(column.metric) for column in columns}
    rest = {name: value for name, value in config.items() if quantity(name) not in shown}
    return shorten(wording.config(rest), _SETTINGS_LENGTH)


def origins(answer: Origins) -> View:
    yield heading(f"Papers that feed {answer.benchmark.name}")
    yield Text(
        f"{count(answer.total, 'paper')}, of which {answer.origin_papers:,} introduced a method"
        + wording.guessed(answer.guessed_origins)
        + (f", ranked by {answer.metric}." if answer.metric else ".")
    )
    rows = (
        (
            wording.rank(item.best_rank),
            terminal.paper(item.paper),
            _roles(item),
            wording.listing(item.methods, 3),
            f"{item.results:,}",
        )
        for item in answer.items
    )
    yield table(">Best", "Paper", "Role", "Methods", ">Results", rows=rows)
    yield from more(answer)
    yield from _reasons(
        f"{item.paper.id}: {why}" for item in answer.items for why in item.reasons[:1]
    )


def method(answer: MethodAnswer) -> View:
    yield heading(answer.name)
    because = "you set it" if answer.is_decided else answer.origin and answer.origin.reason
    facts = [
        ("Full name", answer.full_name if answer.full_name != answer.name else None),
        ("Introduced in", _linked(answer.origin)),
        ("Because", because),
        ("Builds on", ", ".join(f"{part.name} (inferred)" for part in answer.builds_on)),
        ("Code", wording.listing(answer.repositories, 5, "\n")),
    ]
    sources = ("Sources", wording.sources(answer.sources))
    yield Detail(terminal.facts([*facts, sources]), brief=terminal.facts(facts))
    rows = (
        (
            wording.rank(use.rank, use.ranked),
            (Text(use.method.name) if use.method else Text("no name", GUESS)) + _remarks(use),
            wording.scores(use.scores),
            wording.config(use.config),
            use.benchmark.name,
        )
        for use in answer.items
    )
    yield table(">Rank", "Method", "Scores", "Configuration", "Benchmark", rows=rows)
    yield from more(answer)
    if answer.accounts:
        yield heading("\nWhat other papers say of its scores")
        said = (
            (a.method, f"{a.metric} on {a.benchmark.name}", wording.account(a))
            for a in answer.accounts
        )
        yield table("Method", "Score", "Account", rows=said)


def _linked(paper: LinkedPaper | None) -> Text:
    if not paper:
        return Text()
    title = f"{shorten(paper.title, 60)} " if paper.title else ""
    return Text.assemble(title, (paper.id, "cyan"), (" inferred" if paper.inferred else "", GUESS))


def _roles(item: Feeder) -> Text:
    return Text(", ").join(
        Text(f"{role}*", GUESS) if role in item.guessed_roles else Text(role) for role in item.roles
    )


def _reasons(reasons: Iterable[str]) -> View:
    distinct = list(dict.fromkeys(reasons))
    for reason in distinct[:_REASONS_SHOWN]:
        yield Text(f"* inferred for {reason}.", GUESS)
    if len(distinct) > _REASONS_SHOWN:
        yield Text("* --json has every reason, and --no-inferred leaves these out.", GUESS)
