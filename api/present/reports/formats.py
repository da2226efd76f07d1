"""Writing a report in each format. Whatever a title holds, it stays text."""

import csv
import io
import re
import textwrap
from collections.abc import Callable
from urllib.parse import quote

from citewalk.api.present.diagram.shapes import SHAPES
from citewalk.api.present.diagram.svg import draw, templates
from citewalk.api.present.exports.cells import inert
from citewalk.api.present.reports.report import Cell, Report, Table
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.text import shorten

SUFFIXES = {
    ".md": "markdown",
    ".html": "html",
    ".svg": "svg",
    ".mmd": "mermaid",
    ".dot": "dot",
    ".gv": "dot",
    ".csv": "csv",
}


def render(report: Report, name: str) -> str:
    if name not in FORMATS:
        raise InvalidInputError(f"The format must be one of {', '.join(FORMATS)}.")
    return FORMATS[name](report)


def _html(report: Report) -> str:
    page = templates().get_template("report.html")
    return page.render(report=report, drawing=draw(report.picture, report.title)).lstrip() + "\n"


def _svg(report: Report) -> str:
    return str(draw(report.picture, report.title, standalone=True)).lstrip() + "\n"


def _markdown(report: Report) -> str:
    def plain(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|#~&$!]|:(?=//)|(?<=www)\.", r"\\\g<0>", text)

    def cell(spans: Cell) -> str:
        return ", ".join(
            f"[{plain(text)}]({quote(url, safe=':/?=&%+,;@')})" if url else plain(text)
            for text, url in spans
        )

    lines = [f"# {plain(report.title)}", "", f"**Finding:** {plain(report.finding)}", ""]
    for number, table in enumerate(map(Table.compact, report.tables)):
        if number == report.picture_after and report.picture.nodes:
            lines += ["```mermaid", _mermaid(report) + "```", ""]
        if table.rows:
            rows = [
                table.columns,
                ["---"] * len(table.columns),
                *(map(cell, r) for r in table.rows),
            ]
            lines += [f"## {table.title}", "", *(f"| {' | '.join(row)} |" for row in rows), ""]
    for heading, sentences in report.closing:
        if sentences:
            lines += [
                f"## {heading}",
                "",
                *(f"- {plain(text.replace('`', ''))}" for text in sentences),
                "",
            ]
    return "\n".join(lines)


def _mermaid(report: Report) -> str:
    picture = report.picture
    names = {key: f"n{number}" for number, key in enumerate(picture.nodes)}
    lines = ["flowchart RL"]
    for key, node in picture.nodes.items():
        label = re.sub(r"[^\w ,.-]|_", lambda match: f"#{ord(match[0])};", shorten(node.name, 70))
        lines.append(f"  {names[key]}" + SHAPES[node.kind].mermaid.format(f'"{label}"'))
    for arrow in picture.arrows.values():
        line = "-.->" if arrow.edge.inferred else "-->"
        lines.append(f"  {names[arrow.source]} {line}|{arrow.label}| {names[arrow.target]}")
    return "\n".join(lines) + "\n"


def _dot(report: Report) -> str:
    picture = report.picture
    names = {key: f"n{number}" for number, key in enumerate(picture.nodes)}
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    lines = ["digraph citewalk {", "  rankdir=RL;"]
    for key, node in picture.nodes.items():
        label = "\\n".join(
            part.translate(escapes) for part in textwrap.wrap(shorten(node.name, 90), 30)
        )
        lines.append(f'  {names[key]} [label="{label}", shape={SHAPES[node.kind].dot}];')
    for arrow in picture.arrows.values():
        style = "dashed" if arrow.edge.inferred else "solid"
        ends = f"{names[arrow.source]} -> {names[arrow.target]}"
        lines.append(f'  {ends} [label="{arrow.label}", style={style}];')
    return "\n".join([*lines, "}\n"])


def _csv(report: Report) -> str:
    table, text = report.data or report.tables[0], io.StringIO()
    rows = ([inert(", ".join(span.text for span in cell)) for cell in row] for row in table.rows)
    csv.writer(text, lineterminator="\n").writerows([table.columns, *rows])
    return text.getvalue()


FORMATS: dict[str, Callable[[Report], str]] = {
    "markdown": _markdown,
    "html": _html,
    "svg": _svg,
    "mermaid": _mermaid,
    "dot": _dot,
    "csv": _csv,
}
