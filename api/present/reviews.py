"""A review in words, for the terminal and for reports alike."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from citewalk.api.present import wording
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.review.checking import Checked
from citewalk.graph.questions.review.claims import TableCell
from citewalk.graph.questions.review.paper_scores import Placed
from citewalk.graph.questions.review.review import Review
from citewalk.graph.questions.review.rivals import Stronger

RESULTS_TABLE = "id, task, dataset, metric, value, method, paper, paper title, origin, config"


def number(value: float) -> str:
    return f"{value:.10g}"


def main_file(answer: Review) -> str:
    """The file's name as a prefix for the title, to show which draft was reviewed."""
    return f"{answer.main_file}: " if answer.main_file else ""


def finding(answer: Review) -> str:
    """The weightiest finding, then the others in short, then how much was checked."""
    first, *others = list(_findings(answer)) or [(_nothing(answer), "")]
    rest = wording.in_words([short for _, short in others]) if others else ""
    return " ".join(filter(None, (first[0], rest and f"There is more: {rest}.", _extent(answer))))


def _findings(answer: Review) -> Iterator[tuple[str, str]]:
    """Each kind of finding in full and in short, the weightiest first."""
    if retracted := [entry for entry in answer.checked if entry.verdict == "retracted"]:
        titles = wording.listing([f"“{shorten(e.title or e.key, 60)}”" for e in retracted], 2)
        yield f"It cites retracted work: {titles}.", ""
    if ahead := [line for line in answer.stronger if line.own is not None]:
        line, works = ahead[0], len({one.paper.id if one.paper else one.result for one in ahead})
        name = line.method or f"“{shorten(line.paper.name if line.paper else '', 60)}”"
        aside = ", which it does not cite," * (line.cited == "no")
        more = f" {count(works - 1, 'more work is', 'more works are')} ahead of it too." * (
            works > 1
        )
        full = (
            f"As of {answer.as_of}, {name}{aside} beats it on {line.benchmark.name}: {score(line)}."
        )
        yield full + more, count(works, "earlier work beats it", "earlier works beat it")
    if answer.differing:
        quote, scores = answer.differing[0], len(answer.differing)
        short = count(scores, "quoted score differs", "quoted scores differ")
        full = (
            f"{quote.table} quotes {quote.method} with {number(quote.quoted)} "
            f"on {quote.benchmark.name}, "
            f"where {'its paper' if quote.cell else 'the board'} has {number(quote.reported)}."
        )
        yield full + f" In all, {short}." * (scores > 1), short
    if wrong := sum(entry.verdict == "differs" for entry in answer.checked):
        short = count(wrong, "reference differs", "references differ")
        yield f"{short} from what the store knows.", short


def _nothing(answer: Review) -> str:
    """This does not say that the paper is the best, since the store may lack what beats it."""
    works = len({line.paper.id if line.paper else line.result for line in answer.unlike})
    if works:
        return (
            f"No sure fault was found. The boards list {count(works, 'earlier work')} as better, "
            "perhaps under other conditions or in a later version."
        )
    return "No fault was found" + ("." if answer.compared else ", but no score could be compared.")


def _extent(answer: Review) -> str:
    known = sum(entry.verdict != "not known" for entry in answer.checked)
    scores = [f"{c.metric} {number(c.own)} on {c.benchmark.name}" for c in answer.compared]
    parts = (
        answer.compared and f"its {wording.listing(scores, 2)}",
        (quotes := answer.quotes_confirmed + len(answer.differing))
        and count(quotes, "quoted score"),
        answer.checked and f"{known:,} of its {count(len(answer.checked), 'reference')}",
    )
    said = [part for part in parts if isinstance(part, str)]
    return f"Checked: {'; '.join(said)}." if said else ""


def cell(own: TableCell | None) -> str:
    if not own:
        return ""
    names = (
        f"{what} “{shorten(text, 50)}”"
        for what, text in (("row", own.row), ("column", own.column))
        if text
    )
    return ", ".join((own.table, *names))


def remarks(entry: Checked) -> str:
    return "; ".join(entry.differences)


def faulty(answer: Review) -> list[Checked]:
    """The retracted entries come first."""
    return sorted(filter(remarks, answer.checked), key=lambda entry: entry.verdict != "retracted")


def by_board(found: Sequence[Stronger]) -> dict[str, list[Stronger]]:
    """Group the stronger results by board. Boards with an uncited result come first."""
    lines = defaultdict(list)
    for line in found:
        lines[line.benchmark.name].append(line)
    return lines


def score(line: Stronger) -> str:
    own = "" if line.own is None else f" against {number(line.own)}"
    return f"{line.metric} {number(line.value)}{own}"


def own_rows(column: Placed) -> str:
    rows = [f"{row.method or ''} {row.raw}".strip() for row in column.rows if row.own]
    return wording.listing(rows[::-1], 2)


def as_results(answer: Review) -> Iterator[tuple[object, ...]]:
    """The placed scores as rows with the columns `RESULTS_TABLE`, which `load` can read."""
    paper, seen = answer.paper, set()
    for column in answer.placed:
        for row in column.rows:
            said = (column.benchmark.id, column.metric, row.method, row.value, row.setting)
            origin = paper if row.own else row.origin
            if said not in seen:
                seen.add(said)
                label = f"{column.table or 'board'}, row {row.line}, {row.method or ''}"
                yield (
                    *(label, column.task, column.dataset, column.metric, number(row.value)),
                    *(row.method, paper.id, paper.title, origin and origin.id),
                    row.setting and json.dumps({"setting": row.setting}, ensure_ascii=False),
                )
