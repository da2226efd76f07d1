"""Whether `review` finds planted misquotes, and says the same of a PDF as of its source.

    python -m bench.refereeing STORE [-v]

STORE is the real one with `papers/corpus --papers`. A plant changes one digit of a quoted baseline
that a board has for the cited paper, in a column that `review` places. Each paper gets up to two.
"""

import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import citewalk
from bench.pdf_tables import pairs
from citewalk.api.drafts import Draft, read_draft
from citewalk.api.library import review_read
from citewalk.api.present import reviews
from citewalk.graph.model.text import digest
from citewalk.graph.questions.review.review import Review

PLANTS = 2


def baselines(graph: citewalk.Citewalk, answer: Review) -> Iterator[tuple[str, str]]:
    """The tables and numbers of the quoted scores that the store has."""
    for column in (column for column in answer.placed if column.table):
        board = graph.leaderboard(column.benchmark.id, metric=column.metric, limit=10_000)
        known = {(row.paper.id, row.value) for row in board.items if row.paper}
        for row in column.rows if board.columns[0].is_score else ():
            if row.origin and (row.origin.id, row.value) in known and row.raw[-1].isdigit():
                yield column.table, row.raw


def planted(draft: Draft, table: str, raw: str, chance: random.Random) -> Draft:
    number, changed = raw.split()[0].partition("±")[0], draft.model_copy(deep=True)
    place = chance.choice([n for n, sign in enumerate(number) if sign.isdigit()][-2:])
    wrong = (
        number[:place] + str((int(number[place]) + chance.randint(2, 8)) % 10) + number[place + 1 :]
    )
    for grid in (grid for grid in changed.manuscript.tables if grid.name == table):
        for cell in (cell for row in grid.rows for cell in row):
            cell.text = cell.text.replace(number, wrong)
    return changed


def misquotes(graph: citewalk.Citewalk, folder: Path) -> None:
    tally = Counter[tuple[bool, bool]]()
    for path in sorted(path for path in folder.iterdir() if path.is_dir()):
        is_held_out, chance = int(digest(path.name), 16) % 3 == 0, random.Random(path.name)
        before = review_read(graph, draft := read_draft(path), None, (), 0)
        known = sorted(set(baselines(graph, before)))
        for table, raw in chance.sample(known, min(PLANTS, len(known))):
            after = review_read(graph, planted(draft, table, raw, chance), None, (), 0)
            is_found = any(d.table == table and d not in before.differing for d in after.differing)
            tally[is_held_out, is_found] += 1
            if "-v" in sys.argv and not is_found and not is_held_out:
                rows = [(c.column, r.method) for c in before.placed for r in c.rows if r.raw == raw]
                print(f"  missed in {path.name}, {table}: {raw} {rows}")
    for name, part in (("Tuned on", False), ("Held out", True)):
        print(f"{name}: {tally[part, True]} misquotes found, and {tally[part, False]} missed")


def lines(answer: Review) -> set[tuple[str, str]]:
    kinds = ("stronger", "unlike", "differing")
    return {(kind, line.result) for kind in kinds for line in getattr(answer, kind)}


def both_forms(graph: citewalk.Citewalk, found: list[tuple[Path, Path, bool]]) -> None:
    shared = total = 0
    for pdf, source, _ in found:
        ours, theirs = graph.review(pdf, limit=0), graph.review(source, limit=0)
        shared, total = shared + len(lines(ours) & lines(theirs)), total + len(lines(theirs))
        print(f"{pdf.stem}\n  PDF: {reviews.finding(ours)}\n  TeX: {reviews.finding(theirs)}")
    print(f"{shared} of the sources' {total} lines are in the PDFs' reviews.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        store, papers = citewalk.open(sys.argv[1]), list(pairs(Path(place)))
        both_forms(store, papers)
        misquotes(store, Path(place))
