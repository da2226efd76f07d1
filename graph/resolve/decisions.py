"""Which boards the user has joined, what they watch, and which decisions match nothing."""

from collections.abc import Iterable

from citewalk.graph.model.decisions import (
    DECISIONS,
    BoardDecision,
    Decision,
    DirectionDecision,
    MethodDecision,
    MetricDecision,
    OriginDecision,
    PaperDecision,
    ResultDecision,
    RowDecision,
    RowOriginDecision,
    StatedRow,
    WatchDecision,
)
from citewalk.graph.model.nodes import Node, UnmatchedDecision, Watch
from citewalk.graph.model.records import BenchmarkRecord, ResultRecord
from citewalk.graph.model.tags import Tag
from citewalk.graph.resolve.inputs import AnyEntry, RuleInputs, Said
from citewalk.graph.resolve.methods import is_meant, mentions
from citewalk.graph.resolve.metrics import is_named


def same_boards(board: str, inputs: RuleInputs) -> list[str]:
    """The board and all that were declared the same. The first is part of no other board."""
    found, parts = [board], set()
    for name in found:
        for _, decision in inputs.filed(Tag.BOARD + name, BoardDecision):
            parts.add(decision.second)
            found += [other for other in decision.boards() if other not in found]
    return sorted(found, key=lambda name: (name in parts, name))


def on_boards(
    boards: Iterable[str], entry_type: type[AnyEntry], inputs: RuleInputs
) -> list[Said[AnyEntry]]:
    return [said for board in boards for said in inputs.filed(Tag.BOARD + board, entry_type)]


def board_records(board: str, inputs: RuleInputs) -> list[Said[BenchmarkRecord | ResultRecord]]:
    return [*on_boards([board], BenchmarkRecord, inputs), *on_boards([board], ResultRecord, inputs)]


def metric_names(boards: list[str], inputs: RuleInputs) -> list[list[str]]:
    """The metric names of each row, and each declared metric as a list of its own."""
    declared = (m for _, r in on_boards(boards, BenchmarkRecord, inputs) for m in r.metrics)
    rows = (record for _, record in on_boards(boards, ResultRecord, inputs))
    return [*([m.name] for m in declared), *([s.name for s in row.scores] for row in rows)]


def resolve_watch(key: str, inputs: RuleInputs) -> list[Node]:
    said = inputs.filed(Tag.WATCH + key, WatchDecision)
    return [Watch(id=key, **dict(decision)) for _, decision in said[-1:]]


def check_decision(key: str, inputs: RuleInputs) -> list[Node]:
    """Make a node if the decision has no effect, so that the user can be told."""
    said: list[Said[Decision]] = []
    for decision_type in DECISIONS:
        said += inputs.filed(Tag.DECISION + key, decision_type)
    if not said or not (missing := _missing(said[0].record, inputs)):
        return []
    name = f"You decided that {said[0].record.claim()}, but {missing[0]} is not loaded."
    return [UnmatchedDecision(id=key, name=name, sources=[source for source, _ in said])]


def _missing(decision: Decision, inputs: RuleInputs) -> list[str]:
    match decision:
        case PaperDecision(first=first, second=second):
            return [name for name in (first, second) if not inputs.has_paper(name)]
        case BoardDecision():
            return [board for board in decision.boards() if not board_records(board, inputs)]
        case DirectionDecision() | MetricDecision():
            listed = metric_names(same_boards(decision.board, inputs), inputs)
            stated = {name for names in listed for name in names}
            return [
                f"the metric {name}"
                for name in decision.metrics()
                if not any(is_named(other, name) for other in stated)
            ]
        case MethodDecision(method=method):
            anchors = (seen.anchor for seen in mentions(method, inputs).values())
            if not any(is_meant(decision, anchor, inputs) for anchor in anchors):
                return ["that method"]
            return _missing_origin(decision, inputs)
        case ResultDecision():
            return _missing_rows([decision.first, decision.second], inputs)
        case RowDecision():
            return _missing_rows([decision.row], inputs) + _missing_origin(decision, inputs)
    raise TypeError(f"There is no check for a {decision.type}.")


def _missing_origin(decision: Decision, inputs: RuleInputs) -> list[str]:
    origin = decision.origin if isinstance(decision, OriginDecision | RowOriginDecision) else None
    return [origin] if origin and not inputs.has_paper(origin) else []


def _missing_rows(stated: list[StatedRow], inputs: RuleInputs) -> list[str]:
    rows = on_boards(same_boards(stated[0].board, inputs), ResultRecord, inputs)
    return [f"the row {r.name}" for r in stated if not any(r.fits(record) for _, record in rows)]
