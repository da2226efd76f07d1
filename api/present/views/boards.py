"""Leaderboards, and the papers that feed them."""

from collections.abc import Iterable

from rich.text import Text

from citewalk.api.present import terminal, wording
from citewalk.api.present.terminal import GUESS, View, heading, more, table
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.inventory import Benchmarks
from citewalk.graph.questions.leaderboard import Leaderboard, LinkedPaper
from citewalk.graph.questions.methods import MethodAnswer
from citewalk.graph.questions.origins import Feeder, Origins

_REASONS_SHOWN = 4


def benchmarks(answer: Benchmarks) -> View:
    rows = (
        (item.name, f"{item.results:,}", wording.listing(item.metrics, 2), Text(item.id, "cyan"))
        for item in answer.items
    )
    if answer.items:
        yield table("Benchmark", ">Results", "Metrics", "Id", rows=rows)
    yield from more(answer)


def leaderboard(answer: Leaderboard) -> View:
    yield heading(answer.benchmark.name)
    if answer.metric:
        better = (
            "direction unknown"
            if answer.direction == "unknown"
            else f"{answer.direction} is better"
        )
        basis = "" if answer.direction == "unknown" else f", {answer.direction_basis}"
        others = [metric.name for metric in answer.metrics if metric.name != answer.metric]
        also = f" Also by --metric: {wording.listing(others, 8)}." if others else ""
        yield Text(f"Ranked by {answer.metric} ({better}{basis}).{also}")
    rows = (
        (
            wording.rank(item.rank),
            Text.assemble(item.method or "", (" (joined?)" if item.inferred else "", GUESS)),
            Text(item.raw or "", "bold" if item.rank else "dim"),
            wording.config(item.config),
            item.date or "",
            _linked(item.paper),
        )
        for item in answer.items
    )
    if answer.items:
        columns = (">Rank", "Method", f">{answer.metric}", "Configuration", "Date", "Reported in")
        yield table(*columns, rows=rows)
    yield from more(answer)
    if any(item.inferred for item in answer.items):
        yield Text(
            "(joined?) marks two sources' rows joined by a guess. --no-inferred parts them.", GUESS
        )


def origins(answer: Origins) -> View:
    yield heading(f"Papers that feed {answer.benchmark.name}")
    yield Text(
        f"{count(answer.total, 'origin paper')}, and {count(answer.total_papers, 'paper')} in all"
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
        for item in answer.papers
    )
    if answer.papers:
        yield table(">Best", "Paper", "Role", "Methods", ">Results", rows=rows)
    yield from more(answer, answer.total_papers, len(answer.papers))
    yield from _reasons(
        f"{item.paper.id}: {why}" for item in answer.papers for why in item.reasons[:1]
    )


def method(answer: MethodAnswer) -> View:
    yield heading(answer.name)
    yield terminal.facts(
        [
            ("Full name", answer.full_name),
            ("Introduced in", _linked(answer.origin)),
            (
                "Because",
                "you set it" if answer.is_decided else answer.origin and answer.origin.reason,
            ),
            ("Builds on", ", ".join(f"{part.name} (inferred)" for part in answer.builds_on)),
            ("Code", "\n".join(answer.repositories[:5])),
            ("Sources", wording.sources(answer.sources)),
        ]
    )
    rows = (
        (
            wording.rank(use.rank, use.ranked),
            use.method.name,
            wording.scores(use.scores),
            wording.config(use.config),
            use.benchmark.name,
        )
        for use in answer.items
    )
    if answer.items:
        yield table(">Rank", "Method", "Scores", "Configuration", "Benchmark", rows=rows)
    yield from more(answer)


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
