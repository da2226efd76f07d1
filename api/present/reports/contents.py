"""Builds the reports on paths, citing results, origins, lineage and reviews."""

from citewalk.api.present import findings, wording
from citewalk.api.present.diagram import pictures
from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.reports.report import Report, Table, caveats, sources
from citewalk.graph.answers.evidence import Path
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.boards.lineage import Ancestor, Lineage
from citewalk.graph.questions.boards.origins import Origins
from citewalk.graph.questions.papers.citing import CitingResults
from citewalk.graph.questions.papers.paths import Paths

_HOP_COLUMNS = "From, Link, To, Sources, Remarks"


def paths(answer: Paths) -> Report:
    start, goal = answer.taken_for
    rows = (
        (number, *hop) for number, path in enumerate(answer.paths, 1) for hop in _hop_rows(path)
    )
    notes = [*caveats(answer), "Only loaded citations are searched, so other paths may exist."]
    routes = [(f"Path {n}: {count(p.hops, 'citation')}", p) for n, p in enumerate(answer.paths, 1)]
    return Report(
        f"From {shorten(start.name, 90)} to {shorten(goal.name, 90)}",
        findings.of_paths(answer),
        pictures.of_paths(answer),
        [Table.of("Each hop", f"Path, {_HOP_COLUMNS}", rows)],
        notes,
        routes=routes,
    )


def citing(answer: CitingResults) -> Report:
    rows = (
        (
            item.method,
            wording.scores(item.scores, most=len(item.scores)),
            wording.config(item.config),
            wording.rank(1, 1) if item.ranked == 1 else item.rank,
            item.benchmark.name,
            item.path[0],
            item.path[0].id,
            wording.marked(item.via, "inferred", item.inferred),
            item.hops,
            " and ".join(item.purposes),
            item.purpose_reason,
        )
        for item in answer.items
    )
    columns = (
        "Method, Scores, Configuration, Rank, Benchmark, Paper, Id, Via, Hops, Purposes, Reason"
    )
    shown = (
        (
            wording.rank(item.rank, item.ranked),
            item.benchmark.name,
            " ".join(filter(None, (item.method, shorten(wording.config(item.config), 60)))),
            wording.scores(item.scores, most=1),
            item.path[0],
            wording.marked(item.via, "inferred", item.inferred),
            " and ".join(item.purposes),
            sources(name for e in item.evidence.edges if e.type == "CITES" for name in e.sources),
        )
        for item in answer.items
    )
    headings = "Rank, Benchmark, Method, Score, Paper, Via, Purpose, Citation's source"
    tables = [
        Table.of("Results", headings, shown, answer.total),
        _hops([item.evidence for item in answer.items if _has_more_to_say(item.evidence)]),
    ]
    return Report(
        f"Results that cite {answer.paper.name}",
        findings.of_citing(answer),
        pictures.of_citing(answer),
        tables,
        caveats(answer),
        data=Table.of("Results", columns, rows, answer.total),
        routes=[("The evidence for the first", item.evidence) for item in answer.items[:1]],
    )


def _has_more_to_say(path: Path) -> bool:
    return path.hops > 1 or any(wording.remarks(e) for e in path.edges if e.type == "CITES")


def origins(answer: Origins) -> Report:
    rows = (
        (
            item.best_rank,
            item.paper,
            item.paper.id,
            ", ".join(
                wording.marked(role, "inferred", role in item.guessed_roles) for role in item.roles
            ),
            ", ".join(item.methods),
            item.results,
            sources(item.sources),
            wording.listing([wording.guess(reason) for reason in item.reasons], 2, "; "),
        )
        for item in answer.items
    )
    columns = "Best rank, Paper, Id, Role, Methods, Results, Sources, Why inferred"
    return Report(
        f"Papers that feed {answer.benchmark.name}",
        findings.of_origins(answer),
        pictures.of_origins(answer),
        [Table.of("Papers", columns, rows, answer.total)],
        caveats(answer),
    )


def lineage(answer: Lineage) -> Report:
    records = (
        (
            wording.marked(r.date, "assumed", r.date_assumed),
            wording.as_written(r.raw),
            (r.method or "") + wording.protocol(r.protocol),
            r.paper,
            wording.verdict(r),
            wording.guess(r.reason or ""),
        )
        for r in answer.records
    )

    def ancestors(title: str, listed: list[Ancestor]) -> Table:
        rows = ((a.paper, a.shared_by, a.citers) for a in listed)
        return Table.of(title, "Paper, Cited on the board by, Cited in all by", rows)

    columns = "Date, Score, Method, Paper, Cites the previous holder, Why inferred"
    evidence = (*(r.evidence for r in answer.records), answer.main_path_evidence)
    tables = [
        Table.of("Records", columns, records),
        Table.of("Main path", "Step, Paper", enumerate(answer.main_path, 1)),
        ancestors("Ancestors most particular to this board", answer.ancestors.most_particular),
        ancestors("Ancestors most shared", answer.ancestors.most_shared),
        _hops([path for path in evidence if path]),
    ]
    return Report(
        f"Lineage of {answer.benchmark.name}",
        findings.of_lineage(answer),
        pictures.of_lineage(answer),
        tables,
        caveats(answer),
        lineage=answer,
    )


def _hop_rows(path: Path) -> list[tuple[object, ...]]:
    return [
        (first, wording.verb(edge), second, sources(edge.sources), wording.remarks(edge))
        for first, second, edge in zip(path.nodes, path.nodes[1:], path.edges, strict=False)
    ]


def _hops(paths: list[Path]) -> Table:
    """A table with each citation once, however many of the paths use it."""
    whole = Picture.of(paths)
    hops = (
        Path(hops=1, nodes=[whole.nodes[a.source], whole.nodes[a.target]], edges=[a.edge])
        for a in whole.arrows.values()
        if a.edge.type == "CITES"
    )
    return Table.of("Each hop", _HOP_COLUMNS, (row for hop in hops for row in _hop_rows(hop)))
