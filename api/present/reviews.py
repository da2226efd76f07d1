"""A review in words, for the terminal and for reports alike."""

import json
from collections import defaultdict
from collections.abc import Iterator

from citewalk.api.present import wording
from citewalk.graph.model.text import count
from citewalk.graph.questions.review.judging import Stronger
from citewalk.graph.questions.review.paper_scores import Placed
from citewalk.graph.questions.review.review import Review

RESULTS_TABLE = "id, task, dataset, metric, value, method, paper, paper title, origin, config"


def number(value: float) -> str:
    return f"{value:.10g}"


def main_file(answer: Review) -> str:
    """The file's name as a prefix for the title, to show which draft was reviewed."""
    return f"{answer.main_file}: " if answer.main_file else ""


def finding(answer: Review) -> str:
    """Three sentences: whether the paper is beaten, whether it misquotes, and what to cite."""
    quoted = sum(bool(row.origin) for column in answer.placed for row in column.rows)
    if differing := len(answer.differing):
        verb = "differs" if differing == 1 else "differ"
        scores = count(differing, "quoted score")
        quoting = f"{scores} {verb} from the board, which is worth a check."
    elif quoted:
        quoting = "No quoted baseline was found to differ from the board."
    else:
        quoting = "No quoted baseline could be checked."
    references = count(answer.references, "reference")
    known = f"The store has {answer.references_known:,} of its {references}"
    if not answer.references:
        known = "None of its references is known"
    if answer.suggested:
        known += f", and suggests {count(len(answer.suggested), 'more paper')} to cite"
    return f"{_standing(answer)} {quoting} {known}."


def _standing(answer: Review) -> str:
    boards = {c.benchmark.id for c in answer.placed if c.compared and any(r.own for r in c.rows)}
    ahead = [line for line in answer.stronger if line.own is not None]
    if not boards:
        return "No score is known to be its own on a loaded board, so nothing was compared."
    if not ahead and any(piece.code == "perhaps-beaten" for piece in answer.advice):
        return f"As of {answer.as_of}, an earlier result may beat its best: see the notes."
    compared = f"the {count(len(boards), 'board')} compared".replace("the 1 ", "the one ")
    if not ahead:
        where = compared if len(boards) == 1 else f"any of {compared}"
        return f"As of {answer.as_of}, no loaded result beats its best on {where}."
    beaten = len({line.benchmark.id for line in ahead})
    where = compared if len(boards) == 1 else f"{beaten:,} of {compared}"
    papers = {line.paper.id if line.paper else line.result: line.cited for line in ahead}
    verdicts = list(papers.values())
    uncited, unknown = verdicts.count("no"), verdicts.count("not known")
    citing = (
        "it cites none of them" if uncited == len(papers) > 1
        else f"it does not cite {uncited:,} of them" if uncited and len(papers) > 1
        else "it does not cite that work" if uncited
        else f"for {unknown:,} it is not known whether it cites them" if unknown
        else "it cites all of them" if len(papers) > 1 else "it cites that work"
    )  # fmt: skip
    beat = count(len(papers), "earlier work beats", "earlier works beat")
    return f"As of {answer.as_of}, {beat} this paper's best score on {where}, and {citing}."


def by_board(answer: Review) -> dict[str, list[Stronger]]:
    """Group the stronger results by board. Boards with an uncited result come first."""
    lines = defaultdict(list)
    for line in answer.stronger:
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
