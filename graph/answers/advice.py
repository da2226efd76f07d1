"""Advice that more than one question or command gives."""

from collections.abc import Iterable, Iterator

from citewalk.graph.answers.answer import Action, Advice
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import OUTDATED, Doubt, LoadedSource, Metric, UnmatchedDecision
from citewalk.graph.model.papers import Paper, PaperDetails
from citewalk.graph.model.privacy import short_name
from citewalk.graph.model.text import count, shorten
from citewalk.graph.stores.reader import Reader

_MOST_NAMED = 5


def on_citers(paper: Paper, details: PaperDetails) -> Iterator[Advice]:
    declared = details.declared_citers
    if declared is not None and paper.citers < declared:
        finding = f"{_loaded(paper.citers, declared, 'citer')}."
        yield _fetch_paper("citers-missing", finding, details)
    elif declared is None and not paper.citers:
        finding = "No citer is loaded, but the paper may have some."
        yield _fetch_paper("citers-missing", finding, details)


def on_references(paper: Paper, details: PaperDetails) -> Iterator[Advice]:
    declared = details.declared_references
    loaded = f"{count(paper.references, 'reference is', 'references are')} loaded"
    if declared is not None and paper.references < declared:
        loaded = _loaded(paper.references, declared, "reference")
        if paper.complete:
            finding = f"{loaded}: the source has no id for the others."
            yield Advice.of("references-without-id", finding)
    if paper.reference_list == "partial":
        finding = f"The reference list of “{shorten(paper.name, 50)}” is partial: {loaded}."
        yield _fetch_paper("references-missing", finding, details)
    elif paper.reference_list == "absent":
        finding = f"The reference list of “{shorten(paper.name, 50)}” is not loaded."
        yield _fetch_paper("references-missing", finding, details)


def _loaded(loaded: int, declared: int, noun: str) -> str:
    return (
        f"{loaded:,} of {count(declared, noun)} {'is' if 1 in (loaded, declared) else 'are'} loaded"
    )


def on_purposes(graph: Reader, paper: Paper, known: int, citers: int) -> Iterator[Advice]:
    """`known` of the `citers` have a purpose. `paper` is the most cited of those that they cite."""
    if 2 * known < citers:
        finding = f"The purpose is known for {known:,} of {count(citers, 'loaded citation')}."
        yield Advice.of(
            "purposes-unknown", finding, Action.of("fetch", papers=[paper.id], text=True)
        )
    yield from on_outdated(graph) if known < citers else ()


def on_outdated(graph: Reader) -> Iterator[Advice]:
    if outdated := graph.named(LoadedSource, OUTDATED):
        names = sorted(short_name(source.name) for source in outdated)
        listed = ", ".join(
            names[:_MOST_NAMED]
        ) + ", and the others that `citewalk sources` marks" * bool(names[_MOST_NAMED:])
        finding = (
            f"An earlier version of citewalk read {count(len(names), 'source')} without the "
            f"purposes of citations. Load again: {listed}."
        )
        yield Advice.of("sources-outdated", finding)


def load_texts(papers: Iterable[PaperDetails]) -> Action | None:
    """The command that loads the text of those of the papers that are on arXiv."""
    on_arxiv = sorted(name for p in papers for name in p.ids if ids.scheme_of(name) == "arxiv")
    return Action.of("load", paths=on_arxiv[:_MOST_NAMED]) if on_arxiv else None


def on_loaded_citers(most_cited: Paper) -> Advice:
    finding = "Only loaded citations are counted, so the true counts are higher."
    return fetch_papers("citers-missing", finding, [most_cited])


def on_authorship(guessed: int, inferred: bool) -> Iterator[Advice]:
    papers = count(guessed, "paper is", "papers are")
    if guessed and inferred:
        yield Advice.of("guesses-followed", f"{papers} credited to this author by a guess.")
    elif guessed:
        yield Advice.of("guesses-left-out", f"{papers} left out because the author is a guess.")
    yield Advice.of("bylines-missing", "Only papers loaded with their authors can be found.")


def fetch_board(finding: str, board: str, code: str = "references-missing") -> Advice:
    return Advice.of(code, finding, Action.of("fetch", benchmark=board))


def on_direction(board: str, metric: Metric) -> Iterator[Advice]:
    """A direction that is clear from the metric's name, such as "Accuracy", needs no advice."""
    action = Action.of("direction", benchmark=board, metric=metric.name)
    if metric.direction == "unknown":
        finding = (
            f"It is not known whether higher or lower {metric.name} is better. The "
            f"{'lowest' if metric.lowest_first else 'highest'} is listed first."
        )
        yield Advice.of("direction-unknown", finding, action)
    elif metric.direction_basis == "assumed" and metric.direction_reason not in (None, "its name"):
        assumption = f"{metric.direction} {metric.name} is assumed to be better"
        finding = f"Judging by {metric.direction_reason}, {assumption}."
        yield Advice.of("direction-assumed", finding, action)


def join_them(code: str, finding: str, doubt: Doubt) -> Advice:
    return join_pair(code, finding, doubt.first.id, doubt.second.id)


def join_metrics(code: str, finding: str, board: str, known: str | None, new: str) -> Advice:
    if not known:
        return Advice.of(code, finding)
    pair = (f"metric:{board}/{name}" for name in (known, new))
    return join_pair(code, f"{finding} It may be {known}.", *pair)


def join_pair(code: str, finding: str, first: str, second: str) -> Advice:
    return Advice.of(code, finding, Action.of("same", first=first, second=second))


def on_guesses(papers: int, inferred: bool) -> Iterator[Advice]:
    if papers and inferred:
        finding = f"{count(papers, 'paper is', 'papers are')} included only by a guessed link."
        yield Advice.of("guesses-followed", finding)
    elif papers:
        finding = f"Following guessed links would add {count(papers, 'paper')}."
        yield Advice.of("guesses-left-out", finding)


def drop_decision(decision: UnmatchedDecision) -> Advice:
    finding = f"{decision.name} The decision will apply again when it is loaded."
    return Advice.of("decision-unmatched", finding, Action.of("unload", sources=decision.sources))


def fetch_papers(code: str, finding: str, papers: list[Paper]) -> Advice:
    public = [paper.id for paper in papers if ids.is_public(paper.id)][:_MOST_NAMED]
    return Advice.of(code, finding, Action.of("fetch", papers=public) if public else None)


def _fetch_paper(code: str, finding: str, paper: PaperDetails) -> Advice:
    if any(map(ids.is_public, paper.ids)):
        return Advice.of(code, finding, Action.of("fetch", papers=[paper.id]))
    finding += " Fetching needs the paper's arXiv id or DOI."
    return Advice.of(code, finding, Action.of("same", first=paper.id))
