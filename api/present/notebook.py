"""Shows an answer in Jupyter: its picture, and the terminal's tables as HTML."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

from markupsafe import Markup
from rich.table import Table
from rich.text import Text

from citewalk.api.present.actions import spelled
from citewalk.api.present.diagram import svg
from citewalk.api.present.reports.formats import drawing_of
from citewalk.api.present.reports.report import Report
from citewalk.api.present.terminal import View, visible
from citewalk.graph.answers.answer import Answer

_LEFT = Markup('style="text-align: left"')


def as_html(
    answer: Answer, view: Callable[[Any], View], report_of: Callable[[Any], Report] | None
) -> str:
    """The picture is an <img>, so that its CSS and the notebook's do not affect each other."""
    report, parts = report_of and report_of(answer), list(visible(view(answer)))
    html = [_part(part) for part in parts if isinstance(part, Text | Table)]
    if report and len(html) < len(parts):  # Trees have no HTML form, so use the report.
        html = [_part(Text(report.finding, "bold"))]
        for table in report.shown[:1]:
            rows = [[", ".join(span.text for span in cell) for cell in row] for row in table.rows]
            html.append(_table(table.headings, rows))
    if report and (drawn := drawing_of(report)):
        image = b64encode(svg.as_file(drawn, "", "").encode()).decode()
        picture = Markup(
            '<img alt="{}" style="max-width: 100%" src="data:image/svg+xml;base64,{}">'
        )
        html.insert(1, picture.format(drawn.title, image))
    notes = Markup().join(Markup("<li>{}</li>").format(spelled(a)) for a in answer.advice)
    # These classes keep MathJax from reading a title's dollar signs.
    whole = Markup('<div class="tex2jax_ignore mathjax_ignore">{}<ul>{}</ul></div>')
    return str(whole.format(Markup().join(html), notes))


def _part(part: Text | Table) -> Markup:
    if isinstance(part, Text):
        line = Markup("<p><b>{}</b></p>" if part.style == "bold" else "<div>{}</div>")
        return line.format(part.plain.replace("--offset ", "offset="))
    rows = zip(*(map(str, column.cells) for column in part.columns), strict=True)
    return _table([str(c.header) for c in part.columns if part.show_header], list(map(list, rows)))


def _table(headings: list[str], rows: list[list[str]]) -> Markup:
    def line(tag: str, cells: list[str]) -> Markup:
        cell = Markup(f"<{tag} {_LEFT}>{{}}</{tag}>")
        return Markup("<tr>{}</tr>").format(Markup().join(map(cell.format, cells)))

    body = Markup().join(line("td", row) for row in rows)
    return Markup("<table><thead>{}</thead><tbody>{}</tbody></table>").format(
        line("th", headings), body
    )
