"""Checks whether a paper's result is the best, whom it does not cite, and its baselines."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Annotated, ClassVar

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Action, Advice, Answer, PaperRef
from citewalk.graph.answers.options import SHORT_LIMIT, About, PaperName, several
from citewalk.graph.model import ids
from citewalk.graph.model.dates import months_after
from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.nodes import Benchmark, Ref
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import count
from citewalk.graph.names.naming import checked_date, find_benchmark, find_paper
from citewalk.graph.questions.boards.best_so_far import date_of
from citewalk.graph.questions.review.checking import Checked, checked
from citewalk.graph.questions.review.claims import Claim, TableCell
from citewalk.graph.questions.review.paper_scores import (
    Placed,
    Scores,
    Unplaced,
    candidates,
    names_its_dataset,
    stored_scores,
    table_scores,
)
from citewalk.graph.questions.review.quoting import Differing, Quotes
from citewalk.graph.questions.review.references import References, in_store
from citewalk.graph.questions.review.rivals import Rivals, Stronger, Unlike
from citewalk.graph.questions.review.scales import scales_of
from citewalk.graph.questions.review.suggesting import Suggestion, by_subject, suggest
from citewalk.graph.questions.search.grounds import Grounds, grounds_of
from citewalk.graph.questions.search.meaning import chosen_model
from citewalk.graph.questions.search.sentences import ranked
from citewalk.graph.stores.reader import Reader

AsOf = Annotated[str | None, About("Judge as of this date, such as 2024-01, not the paper's own.")]
Boards = Annotated[
    str | Sequence[str], About("A board that the paper is on. Repeatable.", optional=True)
]
Suggestions = Annotated[int, About("How many papers to suggest.", (0, limits.SUGGESTIONS))]
_FEW_REFERENCES = 3


class Compared(Model):
    benchmark: Ref
    metric: str
    own: float
    own_cell: TableCell | None


class Review(Answer, Grounds):
    _main_list: ClassVar[str] = "stronger"

    paper: PaperRef
    main_file: str | None = Field(None, description="Which of several documents was read.")
    as_of: str
    references: int
    references_known: int = Field(description="How many of the references are in the store.")
    placed: list[Placed]
    unplaced: list[Unplaced]
    stronger: list[Stronger]
    unlike: list[Unlike] = Field(description="Better results under other conditions, with why.")
    differing: list[Differing]
    compared: list[Compared] = Field(description="Its scores that were set against earlier ones.")
    quotes_confirmed: int = Field(description="How many quoted baselines agree with their papers.")
    checked: list[Checked] = Field(default_factory=list, description="A file's references.")
    suggested: list[Suggestion]


def review(
    graph: Reader,
    paper: PaperName,
    *,
    as_of: AsOf = None,
    benchmark: Boards = (),
    limit: Suggestions = SHORT_LIMIT,
) -> Review:
    """Do earlier results beat this paper's, and whom does it not cite?"""
    found, taken = find_paper(graph, paper)
    details, cited = graph.details([found.id])[found.id], References.of_stored(graph, found)
    case = _Case(graph, PaperRef.of(found), details.abstract, {found.id}, cited, benchmark)
    written = checked_date(as_of) or date_of(details)
    answer = case.judged(stored_scores(graph, details), written, limit)
    answer.taken_for.insert(0, taken)
    answer.advise(advice.on_references(found, details))
    return answer


def review_draft(
    graph: Reader, draft: Manuscript, as_of: str | None, benchmark: str | Sequence[str], limit: int
) -> Review:
    """Review a paper that was read from files. If the store has it too, that gives its date."""
    record, cited = draft.paper, References.of(graph, draft)
    twins = in_store(graph, record)
    known = next(iter(graph.details([twin.id for twin in twins[:1]]).values()), None)
    written = ids.arxiv_month(record.ids) or (known and date_of(known))
    paper = PaperRef(
        id=known.id if known else record.ids[0],
        title=record.title or (known and known.title),
        year=int(written[:4]) if written else None,
    )
    abstract = record.abstract or (known and known.abstract)
    case = _Case(graph, paper, abstract, {twin.id for twin in twins}, cited, benchmark)
    scores = table_scores(draft, cited, *candidates(graph, draft, cited, case.own, case.boards))
    answer = case.judged(scores, checked_date(as_of) or written, limit)
    answer.main_file = draft.main_file
    answer.checked = checked(graph, draft.references, cited.papers)
    if draft.unread_tables:
        finding = f"No scores could be read from {', '.join(draft.unread_tables)}."
        answer.advise([Advice.of("tables-unread", finding)])
    if not cited.is_complete:
        finding = "The reference list is incomplete, so it is not known what the paper omits."
        answer.advise([Advice.of("references-missing", finding)])
    return answer


class _Case:
    def __init__(
        self,
        graph: Reader,
        paper: PaperRef,
        abstract: str | None,
        own: set[str],
        cited: References,
        names: str | Sequence[str],
    ) -> None:
        self._graph, self._paper, self._abstract, self._cited = graph, paper, abstract, cited
        names = several(names)
        limits.check_range("The number of boards", len(names), 0, limits.SEEDS)
        self._named = [find_benchmark(graph, name) for name in names]
        self.own, self.boards = own, [board for board, _ in self._named]

    def judged(self, scores: Scores, written: str | None, limit: int) -> Review:
        graph, cited, today = self._graph, self._cited, date.today().isoformat()
        as_of = written or today
        quotes = Quotes(scores.columns, list(filter(names_its_dataset, scores.possible)), cited)
        rivals = Rivals(graph, cited, quotes, as_of, is_current=as_of >= today)
        claimed = {claim.scale.board.id for claim in scores.claims}
        others = [board for board in self.boards if board.id not in claimed]
        scales = scales_of(graph, others, self.own)
        leaders = [Claim(scale, None) for scale in scales if scale.metric is scale.board.metrics[0]]
        claims = [c for c in scores.claims if c.scale.metric.direction != "unknown"] + leaders
        rivals.find(claims)
        about = self._paper.title, self._abstract
        suggested = list(islice(suggest(graph, cited, about, self.own, as_of), limit))
        is_idea = self._abstract and len(cited.ids) < _FEW_REFERENCES and not scores.placed
        hits = ranked(graph, " ".join(filter(None, about)), chosen_model()) if is_idea else []
        suggested = list(islice(by_subject(hits, cited, self.own, as_of), limit)) or suggested
        answer = Review(
            **dict(grounds_of(graph, [hit.paper.id for hit in hits])),
            paper=self._paper,
            as_of=as_of,
            references=cited.count,
            references_known=sum(map(bool, cited.papers.values())),
            placed=scores.placed,
            unplaced=scores.unplaced,
            stronger=rivals.stronger,
            unlike=rivals.unlike,
            differing=quotes.differing(),
            compared=[
                Compared(
                    benchmark=c.scale.board.ref(),
                    metric=c.scale.metric.name,
                    own=c.best,
                    own_cell=c.cell,
                )
                for c in rivals.compared.values()
                if c.best is not None
            ],
            quotes_confirmed=quotes.confirmed,
            suggested=suggested,
            taken_for=[taken for _, taken in self._named],
        )
        answer.advise(self._limits(answer, scores, others, rivals.undated))
        return answer

    def _limits(
        self, answer: Review, scores: Scores, uncompared: list[Benchmark], undated: int
    ) -> Iterator[Advice]:
        for board in uncompared:
            finding = f"The paper has no known score on {board.name}, so nothing was compared."
            yield Advice.of("nothing-compared", f"{finding} The board's leaders are listed.")
        if scores.unconfirmed:
            finding = (
                f"The paper's scores on {count(len(scores.unconfirmed), 'board')} were not "
                "compared, as they may be other people's runs. Review its LaTeX source instead."
            )
            yield Advice.of("scores-unconfirmed", finding)
        elif (
            not scores.claims
            and not uncompared
            and (scores.placed or scores.unplaced or self._cited.stored)
        ):
            finding = "No score of the paper is surely on a loaded board, so nothing was compared."
            yield Advice.of("nothing-compared", finding)
        for scale in (c.scale for c in scores.claims if c.scale.metric.direction == "unknown"):
            metric = f"{scale.metric.name} on {scale.board.name}"
            finding = f"It is not known whether higher or lower {metric} is better."
            action = Action.of("direction", benchmark=scale.board.id, metric=scale.metric.name)
            yield Advice.of("direction-unknown", finding, action)
        if undated:
            finding = (
                f"{count(undated, 'better score is', 'better scores are')} undated and left out."
            )
            yield Advice.of("undated", finding)
        newest = max((c.scale.board.newest or "" for c in scores.claims), default="")
        if newest and months_after(answer.as_of, newest) > 6:
            finding = f"The newest dated result is from {newest[:7]}. Later ones may be better."
            yield Advice.of("data-ends", finding)
        if any(line.own is not None and not line.protocol for line in answer.stronger):
            finding = "Most boards do not say which results used extra data or an ensemble."
            yield Advice.of("to-check", finding)
        if answer.references and not answer.suggested and answer.references_known < _FEW_REFERENCES:
            finding = "Too few of the paper's references are in the store to suggest others."
            yield Advice.of("references-unknown", finding)
