"""The opening sentences of reports and pages, which sum up an answer."""

from collections import Counter

from citewalk.api.present import wording
from citewalk.graph.answers.evidence import Path
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.boards.best_so_far import Verdict
from citewalk.graph.questions.boards.lineage import Lineage
from citewalk.graph.questions.boards.origins import Origins
from citewalk.graph.questions.papers.citing import CitingResults
from citewalk.graph.questions.papers.paths import Paths


def of_paths(answer: Paths) -> str:
    start, goal = (taken.name for taken in answer.taken_for)
    only = f", {wording.only(answer.purposes)}" * bool(answer.purposes)
    if not answer.paths:
        return f"No path from {start} to {goal} is known{only}."
    first = answer.paths[0]
    guess = ", by way of a guess" if any(edge.inferred for edge in first.edges) else ""
    equals = f" {answer.as_short:,} paths are as short." if (answer.as_short or 0) > 1 else ""
    may_be_shorter = any(advice.code == "shorter-path" for advice in answer.advice)
    shorter = " A shorter one may exist, as some references are not loaded." * may_be_shorter
    return f"{_link(first, start, goal)}{guess}{only}.{equals}{shorter}"


def _link(path: Path, start: str, goal: str) -> str:
    backwards = [edge.backwards for edge in path.edges if edge.type == "CITES"]
    citations, is_from_paper = count(path.hops, "citation"), path.nodes[0].kind == "paper"
    if not backwards:
        direct = f"{start} leads to {goal} directly, with no citation between"
        return direct if path.edges else f"Both ends are the same paper, {goal}"
    if not any(backwards):
        return (
            f"{start} cites {goal}"
            if len(path.edges) == 1
            else f"{start} leads to {goal} through {citations}"
        )
    if is_from_paper and all(backwards):
        return f"It goes the other way: {goal} leads to {start} through {citations}"
    linked = f"{start} and {goal} are linked"
    if is_from_paper and len(backwards) == 2:
        third = path.nodes[1].name
        return f"{linked} by a third paper, which " + (
            f"cites both: {third}" if backwards[0] else f"both cite: {third}"
        )
    return f"{linked} by {citations}, {sum(backwards)} of them followed backwards"


def of_citing(answer: CitingResults) -> str:
    return f"{', '.join([wording.citing_headline(answer), *wording.citing_filters(answer)])}."


def of_origins(answer: Origins) -> str:
    results, papers = answer.benchmark.results, count(answer.total, "paper")
    without = "" if answer.inferred else ", without guesses"
    if not answer.with_paper:
        return f"No paper is known for the board's {count(results, 'result')}{without}."
    share = "The" if answer.with_paper == results else f"{answer.with_paper:,} of the"
    verb = "comes" if answer.with_paper == 1 else "come"
    feeding = f"{share} board's {count(results, 'result')} {verb} from {papers}{without}."
    if not answer.named and not answer.origin_papers:
        return f"The board's sources name no methods, so no origin is known. {feeding}"
    if not answer.origin_papers:
        return f"{feeding} It is not known which papers introduced their methods."
    introduced = f"{answer.origin_papers:,} of those introduced a method that is used there"
    return f"{feeding} {introduced}{wording.guessed(answer.guessed_origins)}."


def of_lineage(answer: Lineage) -> str:
    verdicts = Counter(record.cites_previous for record in answer.records[1:])
    ways: tuple[Verdict, ...] = ("directly", "through a path")
    sentences = [of_records(answer)]
    if cited := [f"{way} by {verdicts[way]}" for way in ways if verdicts[way]]:
        sentences.append(f"The previous holder is cited {wording.in_words(cited)}.")
    if verdicts["no"]:
        sentences.append(f"The previous holder is not cited by {verdicts['no']}.")
    if verdicts["not known"]:
        sentences.append(
            f"For {verdicts['not known']} it is not known whether it cites the holder before."
        )
    return " ".join(sentences)


def of_records(answer: Lineage) -> str:
    among = f"This counts only results {', '.join(answer.filters)}." * bool(answer.filters)
    return f"{_of_records(answer)} {among}".strip()


def _of_records(answer: Lineage) -> str:
    if answer.benchmark.results == 1:
        return "The board has only one result, so there is no record to trace."
    metric = answer.metric or "the board"
    if answer.ranked and answer.direction == "unknown":
        return f"It is not known whether higher or lower {metric} is better, so none is the best."
    if not answer.ranked:
        return f"The values of {metric} are not numbers, so there are no records."
    if not answer.records:
        return "No result has a date, so the board's records are not known."
    first, last = answer.records[0], answer.records[-1]

    def named(raw: str, label: str) -> str:
        return wording.as_written(raw) + (f" ({shorten(label, 60)})" if label else "")

    start, end = (
        wording.as_written(first.raw),
        named(last.raw, last.label) + wording.protocol(last.protocol),
    )
    since, until = first.date[:4], last.date[:4]
    if leader := answer.undated_leader:
        best = f"The best result, {metric} {named(leader.raw, leader.label)}, has no date."
        return f"{best} The best dated one is {end}, of {until}."
    if first is last:
        return f"The earliest dated result, of {until}, is still the record: {metric} {end}."
    years = f"In {until}" if since == until else f"From {since} to {until}"
    return f"{years}, {len(answer.records):,} records took {metric} from {start} to {end}."
