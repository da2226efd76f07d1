"""Writes a report in each format, escaping loaded text so that it is never read as markup."""

import csv
import io
import re
import textwrap
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import quote

from citewalk.api.present.diagram import svg
from citewalk.api.present.diagram.shapes import SHAPES
from citewalk.api.present.diagram.svg import Drawn
from citewalk.api.present.exports import bibtex
from citewalk.api.present.exports.cells import inert
from citewalk.api.present.reports.latex import latex
from citewalk.api.present.reports.report import Report, Span, Table
from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.files import signed
from citewalk.graph.model.text import slug
from citewalk.graph.questions.papers.bibliography import Bibliography

_PICTURES = ("svg", "mermaid", "dot")
_PRINTED = ("latex", "markdown")
SUFFIXES = {
    ".md": "markdown",
    ".html": "html",
    ".svg": "svg",
    ".mmd": "mermaid",
    ".dot": "dot",
    ".gv": "dot",
    ".csv": "csv",
    ".tex": "latex",
    ".bib": "bibtex",
}


class Download(NamedTuple):
    label: str
    file: str
    address: str


def formats_of(report: Report) -> list[str]:
    unfit = (*(_PICTURES if report.is_table else ()), *(_PRINTED if report.refusal else ()))
    return [name for name in (*FORMATS, "bibtex") if name not in unfit]


def render(
    report: Report,
    name: str,
    entries: Callable[..., Bibliography],
    address: Callable[[str], str] | None = None,
) -> str:
    """Write the report in the format `name`. `entries` looks up the papers' BibTeX entries.

    An HTML report links to its other formats at `address(format)`, or else embeds them.
    """
    if report.refusal and name in _PRINTED:
        raise InvalidInputError(report.refusal)
    if name not in (known := formats_of(report)):
        raise InvalidInputError(f"The format must be one of {', '.join(known)}.")
    if name == "bibtex":
        return bibtex.of_bibliography(entries(*report.cited))
    if name == "html":
        others = [other for other in known if address or other != name]
        return _html(report, downloads(report, entries, others, address), is_served=bool(address))
    if name == "latex" or (name == "csv" and report.is_table):
        found = entries(*report.cited).items
        report = replace(report, keys={entry.paper.id: entry.key for entry in found})
    if name == "latex" and report.main.cut and not report.is_table:
        report = replace(report, finding=f"{report.finding} The table has {report.main.cut}.")
    return FORMATS[name](report)


def drawing_of(report: Report) -> Drawn | None:
    if report.map:
        return svg.of_map(report.map)
    if scores := report.lineage:
        return svg.of_scores(scores.scores, scores.records, scores.metric or "")
    return svg.of_picture(report.picture, report.title) if report.is_pictured else None


def downloads(
    report: Report,
    entries: Callable[..., Bibliography],
    names: Iterable[str],
    address: Callable[[str], str] | None = None,
) -> list[Download]:
    once = cache(entries)

    def embedded(name: str) -> str:
        content = b64encode(render(report, name, once).encode()).decode()
        return f"data:application/octet-stream;base64,{content}"

    endings = {name: ending for ending, name in reversed(SUFFIXES.items())}

    def download(name: str) -> Download:
        """An embedded CSV that is cut short says so in its name. A served one is complete."""
        cut = report.as_csv.cut if name == "csv" and not address else ""
        file = "-".join(filter(None, (slug(report.title)[:60], slug(cut.replace(",", "")))))
        label = f"{name} ({cut})" if cut else name
        return Download(label, file + endings[name], (address or embedded)(name))

    return [download(name) for name in names if report.picture.nodes or name not in _PICTURES]


def _html(report: Report, offered: Sequence[Download] = (), is_served: bool = False) -> str:
    page = svg.templates().get_template("report.html")
    text = page.render(
        report=report,
        drawn=drawing_of(report),
        downloads=offered,
        is_served=is_served,
        terms=report.terms,
        public_link=svg.public_link,
        address=attrgetter("url"),
    )
    return text.lstrip() + "\n"


def _svg(report: Report) -> str:
    drawn = drawing_of(report) or svg.of_picture(report.picture, report.title)
    return svg.as_file(drawn, report.title, report.finding)


def _markdown(report: Report) -> str:
    if report.is_table:
        caption = plain_markdown(f"{report.title}. {report.finding}".strip())
        lines = ["", *_markdown_table(report.tables[0]), caption, ""]
        return signed("\n".join(lines), "<!-- {} -->")
    lines = [
        f"# {plain_markdown(report.title)}",
        "",
        f"**Finding:** {plain_markdown(report.finding)}",
        "",
    ]
    if report.picture.nodes and report.is_pictured and not report.map:
        lines += ["```mermaid", _mermaid(report) + "```", ""]
    by_year = ((str(y.year), y.citers, y.results) for y in report.years)
    years = Table.of("By year", "Year, Citers, Results", by_year)
    for table in (*report.shown, *[years] * bool(report.years)):
        lines += [f"## {plain_markdown(table.heading)}", "", *_markdown_table(table)]
    terms = [f"{term}: {meaning}" for term, meaning in report.terms.items()]
    for heading, sentences in (*report.closing, ("Terms", terms)):
        if sentences:
            points = (f"- {plain_markdown(text.replace('`', ''))}" for text in sentences)
            lines += [f"## {heading}", "", *points, ""]
    return "\n".join([*lines, f"Made by citewalk on {report.date}.", ""])


def _markdown_table(table: Table) -> list[str]:
    def written(span: Span) -> str:
        text = f"**{plain_markdown(span.text)}**" if span.is_best else plain_markdown(span.text)
        return f"[{text}]({quote(span.url, safe=':/?=&%+,;@')})" if span.url else text

    rows = [
        map(plain_markdown, table.headings),
        ("---:" if is_number else "---" for is_number in table.are_numbers),
        *((", ".join(map(written, cell)) for cell in row) for row in table.rows),
    ]
    return [*(f"| {' | '.join(row)} |" for row in rows), ""]


def plain_markdown(text: str) -> str:
    text = text.replace("\n", " ")
    return re.sub(r"[\\`*_\[\]<>|#~&$!]|:(?=//)|(?<=www)\.", r"\\\g<0>", text)


def _about(report: Report) -> str:
    return f"{report.title}. {report.finding} {report.picture.legend}".strip()


def _mermaid(report: Report) -> str:
    def quoted(text: str) -> str:
        return '"' + re.sub(r"[^\w ,.-]|_", lambda match: f"#{ord(match[0])};", text) + '"'

    picture = report.picture
    names = {key: f"n{number}" for number, key in enumerate(picture.nodes)}
    lines = ["flowchart RL"]
    for key, node in picture.nodes.items():
        label = quoted(picture.described(key, 70))
        lines.append(f"  {names[key]}" + SHAPES[node.kind].mermaid.format(label))
    for arrow in picture.arrows.values():
        line = "-.->" if arrow.edge.inferred else "-->"
        lines.append(f"  {names[arrow.source]} {line}|{arrow.label}| {names[arrow.target]}")
    lines += [f"  about[{quoted(_about(report))}]", "  style about fill:none,stroke:none"]
    return "\n".join(lines) + "\n"


def _dot(report: Report) -> str:
    def wrapped(text: str, width: int) -> str:
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
        return "\\n".join(part.translate(escapes) for part in textwrap.wrap(text, width))

    picture = report.picture
    names = {key: f"n{number}" for number, key in enumerate(picture.nodes)}
    lines = ["digraph citewalk {", "  rankdir=RL;"]
    lines.append(f'  graph [label="{wrapped(_about(report), 100)}", labelloc=t];')
    for key, node in picture.nodes.items():
        label = wrapped(picture.described(key, 90), 30)
        lines.append(f'  {names[key]} [label="{label}", shape={SHAPES[node.kind].dot}];')
    for arrow in picture.arrows.values():
        style = "dashed" if arrow.edge.inferred else "solid"
        ends = f"{names[arrow.source]} -> {names[arrow.target]}"
        lines.append(f'  {ends} [label="{arrow.label}", style={style}];')
    return "\n".join([*lines, "}\n"])


def _csv(report: Report) -> str:
    table, text = report.as_csv, io.StringIO()
    if table.cut and len(table.rows) == limits.ITEMS:
        raise InvalidInputError(
            f"A CSV holds at most {limits.ITEMS:,} rows, and there are {table.total:,}. "
            "Take them in parts, with a lower limit and an offset."
        )
    rows = [
        list(table.columns),
        *([", ".join(s.text for s in cell) for cell in row] for row in table.rows),
    ]
    if report.is_table:
        keys = (", ".join(report.keys[paper] for paper in row[0][0].papers) for row in table.rows)
        rows = [[*row, key] for row, key in zip(rows, ["Citation key", *keys], strict=True)]
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()


FORMATS: dict[str, Callable[[Report], str]] = {
    "markdown": _markdown,
    "html": _html,
    "svg": _svg,
    "mermaid": _mermaid,
    "dot": _dot,
    "csv": _csv,
    "latex": latex,
}
