"""Terminal views of searches, of what is loaded, and of what a write changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from rich.text import Text

from citewalk.api.changes import Changed, Copied, Synced, Verified
from citewalk.api.present import wording
from citewalk.api.present.terminal import GUESS, View, facts, heading, more, table
from citewalk.graph.model.records import Layout
from citewalk.graph.model.text import count
from citewalk.graph.questions.inventory import SourceItem, Sources, Stats
from citewalk.graph.questions.search.grounds import Grounds
from citewalk.graph.questions.search.search import Search

_COUNTED = ("papers", "citations", "benchmarks", "results", "methods")
_PROBLEMS_SHOWN = 5
_SOURCES_SHOWN = 20
_LAYOUTS_SHOWN = 12


def stats(answer: Stats) -> View:
    names = (*_COUNTED, "sources")
    yield table("Kind", ">Count", rows=((name, f"{getattr(answer, name):,}") for name in names))


def sources(answer: Sources) -> View:
    if not answer.total:
        yield Text("Nothing is loaded.")
    names = [wording.marked(item.location, "load again", item.is_outdated) for item in answer.items]
    yield from _accounts(answer.items, names)
    yield from _problems(answer.items)
    yield from more(answer)


def search(answer: Search) -> View:
    rows = (
        (
            item.kind,
            Text.assemble(item.name, (f"\n{item.why}" * (item.kind == "paper"), "dim")),
            item.first_author or "",
            str(item.year or ""),
            f"{item.citers:,}" if item.citers else "",
            f"{item.results:,}" if item.results else "",
            Text(item.id, "cyan"),
        )
        for item in answer.items
    )
    yield table("Kind", "Name", "Author", ">Year", ">Citers", ">Results", "Id", rows=rows)
    yield from more(answer)
    yield from grounds(answer)
    if answer.authors:
        yield Text(f"Authors: {', '.join(answer.authors)}")
    if answer.model:
        yield Text(f"Ranked by words, citations and {answer.model}.", "dim")


def grounds(answer: Grounds) -> View:
    if answer.boards:
        yield heading("\nWhere to evaluate")
        rows = (
            (g.benchmark.name, g.why, wording.leader(g.leader) if g.leader else "")
            for g in answer.boards
        )
        yield table("Benchmark", "Why", "Leader", rows=rows)


def loaded(answer: Changed) -> View:
    items = answer.sources
    if len(items) > _SOURCES_SHOWN:
        yield from _accounts(*_by_format(items))
    else:
        yield from _accounts(items, [wording.source(item.file or item.name) for item in items])
    yield from _problems(items)
    yield from _layouts(answer.layouts)
    yield Text()
    yield from changed(answer)


def unloaded(answer: Changed) -> View:
    if answer.sources:
        yield Text(f"Unloaded {count(len(answer.sources), 'source')}.")
    yield from changed(answer)


def changed(answer: Changed) -> View:
    def counts(stats: Stats, sign: int) -> str:
        numbers = ((sign * getattr(stats, name), name[:-1]) for name in _COUNTED)
        return ", ".join(count(number, noun) for number, noun in numbers if number > 0)

    if answer.outcome:
        yield Text(answer.outcome, "bold")
    for verb, sign in (("Added", 1), ("Removed or merged", -1)):
        if change := counts(answer.added, sign):
            yield Text(f"{verb} {change}.", "bold")
    if answer.added != answer.stats or not counts(answer.stats, 1):
        yield Text(f"The store holds {counts(answer.stats, 1) or 'nothing'}.")


def synced(answer: Synced) -> View:
    if not answer.advice:
        written = count(answer.written, "node")
        yield Text(f"Neo4j is up to date: wrote {written}, removed {answer.removed:,}.")
        if not answer.written and not answer.removed:
            yield Text("It already was: with CITEWALK_NEO4J_URI set, every write ends with a sync.")


def verified(answer: Verified) -> View:
    yield heading("The store is sound." if answer.sound else "The store is damaged.")
    for name in answer.damaged_sources:
        yield Text(f"  The records of {name} are not as they were loaded.")
    yield from (Text(f"  There is damage to {part}.") for part in answer.damaged_parts)


def copied(answer: Copied) -> View:
    yield Text(f"Wrote {answer.file}, {answer.size / 2**20:,.1f} MB.")


def _accounts(items: Sequence[SourceItem], names: Sequence[str]) -> View:
    rows = (
        (
            name,
            item.format,
            *(f"{n:,}" if n else "" for n in (item.loaded, item.repeats, item.skipped)),
        )
        for item, name in zip(items, names, strict=True)
    )
    yield table("Source", "Format", ">Loaded", ">Repeats", ">Skipped", rows=rows)


def _layouts(layouts: Sequence[Layout]) -> View:
    """Show how columns were read. Tables read alike share one entry, as do harness outputs."""
    alike = defaultdict(list)
    for layout in layouts:
        roles = {role: sorted(names) for role, names in layout.columns.items()}
        alike[repr(roles) if roles.keys() - {"scores", "settings"} else ""].append(layout)
    for group in list(alike.values())[:_LAYOUTS_SHOWN]:
        yield Text()
        yield from _layout(group)
    if rest := sum(map(len, list(alike.values())[_LAYOUTS_SHOWN:])):
        yield Text(f"\nAnd {count(rest, 'more table')}: see --json, or one --sheet.", "dim")


def _layout(group: list[Layout]) -> View:
    def every(lists: Iterable[list[str]], most: int) -> str:
        return wording.listing(list(dict.fromkeys(chain.from_iterable(lists))), most)

    first, *others = group
    name = wording.source(first.file) + (f", “{first.table}”" if first.table else "")
    name += f" and {len(others):,} more" if others else ""
    yield heading(f"{name}: {count(sum(layout.results for layout in group), 'result')}")
    columns = (
        (role.capitalize(), every((layout.columns[role] for layout in group), 12))
        for role in first.columns
    )
    boards = every((layout.boards for layout in group), 3)
    yield facts([("Goes on", boards), *columns, ("First row", first.first)])


def _by_format(items: Sequence[SourceItem]) -> tuple[list[SourceItem], list[str]]:
    totals = []
    for name in dict.fromkeys(item.format for item in items):
        alike = [item for item in items if item.format == name]
        sums = {
            n: sum(getattr(item, n) for item in alike) for n in ("loaded", "repeats", "skipped")
        }
        totals.append(SourceItem(name=count(len(alike), "file"), format=name, file=None, **sums))
    return totals, [total.name for total in totals]


def _problems(items: Sequence[SourceItem]) -> View:
    for item in items:
        name = wording.source(item.file or item.name)
        if item.self_citations:
            yield Text(f"{name}: skipped {count(item.self_citations, 'self-citation')}.", GUESS)
        for problem in item.problems[:_PROBLEMS_SHOWN]:
            action = "skipped" if problem.action == "skipped" else "dropped a field"
            yield Text(f"{name}, {problem.place}: {action}: {problem.reason}.", GUESS)
        unshown = item.skipped - item.self_citations + item.dropped_fields - _PROBLEMS_SHOWN
        if unshown > 0 and len(item.problems) > _PROBLEMS_SHOWN:
            yield Text(f"{name}: and {unshown:,} more; see `citewalk sources --json`.", GUESS)
