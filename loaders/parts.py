"""Choosing which parts of a page, workbook or LaTeX file to read."""

from collections import defaultdict
from typing import NamedTuple

from citewalk.graph import limits
from citewalk.graph.model.text import clean, slug
from citewalk.loaders import registry
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.input.table import Table
from citewalk.loaders.results import wide
from citewalk.loaders.tables.boards import chosen, listed, name_of
from citewalk.loaders.tables.header import missing_columns


class Part(NamedTuple):
    content: InputFile
    format: Format


def known_parts(file: InputFile) -> list[Part]:
    """Find the readable parts. Unread tables are noted, or refuse the file if nothing is read."""
    contents = registry.parts_of(file)
    if sum(isinstance(content.content, Table) for content in contents) > limits.TABLES:
        raise file.refusal(f"a file may hold at most {limits.TABLES} tables")
    found = {content: registry.recognise(content) for content in contents}
    wide_ones = [content for content, known in found.items() if known is wide.FORMAT]
    for content in wide_ones:
        content.beside = wide_ones
    _tell_apart(wide_ones)
    found = {content: found[content] for content in _picked(file, list(found))}
    # Beside other data, a page's own tables are read only if they are asked for.
    is_asked = file.options.table or set(found.values()) <= {None, wide.FORMAT}
    parts, causes = [], []
    for content, known in found.items():
        if known and (is_asked or known is not wide.FORMAT):
            parts.append(Part(content, known))
        elif isinstance(table := content.content, Table):
            name = f"the table under “{table.caption}”" if table.caption else "a table"
            cause = wide.why_unasked(content) if known else wide.why_not(content)
            unknown = f"its columns are of no known kind: {listed(table.header)}"
            cause = cause or missing_columns(content) or unknown
            causes.append(clean(f"{name} is not read: {cause}"))
    if causes and not parts and file.options.format in (None, wide.FORMAT.name):
        raise file.refusal(causes[0])
    file.notes += causes if parts else []
    return parts


def _tell_apart(parts: list[InputFile]) -> None:
    """Qualify tables that share a name, such as Penn Treebank by word and by character."""
    by_name: defaultdict[str, dict[InputFile, Table]] = defaultdict(dict)
    for part in parts:
        if isinstance(part.content, Table):
            by_name[slug(name_of(part.content))][part] = part.content
    for tables in (tables for tables in by_name.values() if len(tables) > 1):
        shared = set.intersection(*(set(table.sections) for table in tables.values()))
        in_section: defaultdict[tuple[str, ...], list[InputFile]] = defaultdict(list)
        for part, table in tables.items():
            in_section[table.sections].append(part)
        for sections, alike in in_section.items():
            own = [heading for heading in sections if heading not in shared]
            for part, label in zip(alike, _labels(alike, tables), strict=True):
                qualifier = ", ".join(filter(None, (*own, label)))
                part.content = tables[part]._replace(qualifier=qualifier)


def _labels(parts: list[InputFile], tables: dict[InputFile, Table]) -> list[str]:
    """Label the tables under one heading. If they share no metric, they can share a board."""
    metrics = [metric for part in parts for metric in wide.scores_of(part)] if parts[1:] else []
    if len(set(metrics)) == len(metrics):
        return [""] * len(parts)
    labels = [tables[part].label for part in parts]
    if len(set(map(slug, labels))) == len(labels):
        return labels
    return [f"table {number}" if number > 1 else "" for number in range(1, len(parts) + 1)]


def _picked(file: InputFile, parts: list[InputFile]) -> list[InputFile]:
    """Apply --sheet. If the file has only one table, --sheet may name a dataset in it instead."""
    tables = {part: part.content for part in parts if isinstance(part.content, Table)}
    if not (sheet := file.options.table.sheet) or not tables:
        return parts
    names = {part: name_of(table, sheet) for part, table in tables.items()}
    if len(tables) == 1 and sheet not in (*names.values(), "1"):
        return parts
    picked = [[*tables][place] for place in chosen(file, list(names.values()))]
    for part in picked:
        part.content = tables[part]._replace(is_picked=True)
    return picked
