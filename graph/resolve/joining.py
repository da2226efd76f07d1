"""Which rows are one result.

Two rows join if nothing that both state disagrees, and they share a score and a paper or method. A
join on scores alone is a guess. The pairs with the most evidence join first, and a row that fits
two others equally well joins neither.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from citewalk.graph.model.decisions import ResultDecision
from citewalk.graph.model.measures import is_setting
from citewalk.graph.resolve.rows import (
    Row,
    are_compatible,
    can_be_one,
    is_about,
    rounding,
    shared_scores,
)

_MOST_ALIKE = 30
"""A score shared by more rows than this is skipped: it identifies none, and is slow to compare."""


class _Strength(NamedTuple):
    names: int  # One for the same paper, and one for the same method.
    exact_scores: int
    scores: int


def join_rows(rows: list[Row], apart: Sequence[ResultDecision]) -> list[Row]:
    if not _share_a_source(rows):
        rows = _with_equals_joined(rows, apart)
    return rows if _share_a_source(rows) else _Joiner(rows, apart).join()


def _share_a_source(rows: list[Row]) -> bool:
    """If so, no two of them can be one."""
    return not rows or bool(set.intersection(*(row.sources for row in rows)))


def with_roundings_joined(rows: list[Row], apart: Sequence[ResultDecision]) -> list[Row]:
    """Join the rows of one paper and method that differ by rounding, also within a source."""
    by_paper = defaultdict(list)
    for row in (row for row in rows if row.paper):
        by_paper[row.paper].append(row)
    absorbed = set()
    for own in (own for own in by_paper.values() if 1 < len(own) <= _MOST_ALIKE):
        pairs = [p for p in combinations(own, 2) if _is_rounded(*p) and are_compatible(*p, apart)]
        ways = Counter(row for pair in pairs for row in pair)
        for one, other in (pair for pair in pairs if ways[pair[0]] == ways[pair[1]] == 1):
            one.absorb(other)
            absorbed.add(other)
    return [row for row in rows if row not in absorbed]


def _is_rounded(one: Row, other: Row) -> bool:
    """A row with no name needs two scores, since it may be another model of the same paper."""
    if not one.method and not other.method:
        return False
    shared = shared_scores(one, other)
    exact = {a.value for a, b in shared if abs(a.value or 0) >= 199 * max(rounding(a), rounding(b))}
    is_enough = len(exact) > (not one.method or not other.method)
    return is_enough and any(a.value != b.value for a, b in shared)


def join_decided(rows: dict[str, Row], decisions: Iterable[ResultDecision]) -> dict[str, Row]:
    """Join the rows that the user declared the same. The row named first keeps its id."""
    for decision in (decision for decision in decisions if decision.same):
        firsts, seconds = (
            [name for name, row in rows.items() if row.holds(stated)]
            for stated in (decision.first, decision.second)
        )
        if firsts and seconds:
            kept, *others = dict.fromkeys(firsts + seconds)
            row = rows[kept]
            if not any(is_about(decision, part, part) for part in row.unguessed):
                row.guess, row.unguessed = None, []
            for name in others:
                rows[name].parts[name] = rows[name].records
                row.absorb(rows.pop(name))
    return rows


def _with_equals_joined(rows: list[Row], apart: Sequence[ResultDecision]) -> list[Row]:
    """Join identical rows of different sources, pairing them in order if there are several."""
    equals: defaultdict[object, list[Row]] = defaultdict(list)
    waiting: dict[object, deque[Row]] = {}
    kept = []
    for row in rows:
        content = row.evidence(), row.setting()
        if (turn := (content, min(row.sources))) not in waiting:
            waiting[turn] = deque(equals[content])
        if waiting[turn] and can_be_one(waiting[turn][0], row, apart):
            waiting[turn].popleft().absorb(row)
        else:
            equals[content].append(row)
            kept.append(row)
    return kept


class _Joiner:
    def __init__(self, rows: list[Row], apart: Sequence[ResultDecision]) -> None:
        self._rows = rows
        self._apart = apart
        self._absorbed_by: dict[Row, Row] = {}
        self._pairs = [
            (rows[first], rows[second], _strength(rows[first], rows[second]))
            for first, second in sorted(set(_with_a_close_score(rows)))
            if can_be_one(rows[first], rows[second], apart)
        ]
        self._pairs = [pair for pair in self._pairs if _is_telling(*pair)]
        self._partners: defaultdict[Row, list[tuple[Row, _Strength]]] = defaultdict(list)
        for one, other, strength in self._pairs:
            self._partners[one].append((other, strength))
            self._partners[other].append((one, strength))

    def join(self) -> list[Row]:
        for first, second, strength in sorted(self._pairs, key=lambda pair: pair[2], reverse=True):
            one, other = self._whole(first), self._whole(second)
            if not can_be_one(one, other, self._apart):
                continue
            # Among exact copies it does not matter which two are paired.
            is_copy = one.paper and one.evidence() == other.evidence()
            if not is_copy and any(
                self._has_rival(row, partner, strength)
                for row, partner in ((first, other), (second, one))
            ):
                continue
            if reason := _why_a_guess(one, other):
                one.absorb_by_guess(other, reason)
            else:
                one.guess = one.guess or other.guess
                one.unguessed = one.unguessed or other.unguessed
                one.absorb(other)
            self._absorbed_by[other] = one
        return [row for row in self._rows if row not in self._absorbed_by]

    def _whole(self, row: Row) -> Row:
        while row in self._absorbed_by:
            row = self._absorbed_by[row]
        return row

    def _has_rival(self, row: Row, partner: Row, strength: _Strength) -> bool:
        """Whether the row fits another row equally well, and that row conflicts with `partner`."""
        rivals = {
            self._whole(other)
            for other, theirs in self._partners[row]
            if theirs >= strength or not strength.names
        }
        return any(
            can_be_one(self._whole(row), rival, self._apart)
            and not can_be_one(partner, rival, self._apart)
            for rival in rivals - {partner}
        )


def _with_a_close_score(rows: list[Row]) -> Iterator[tuple[int, int]]:
    """Index pairs of rows from different sources that have a score equal up to rounding."""
    lists = defaultdict(list)
    for place, row in enumerate(rows):
        for key, score in row.scores.items():
            if score.value is not None:
                for among in {None, row.paper, row.name_key or None}:
                    lists[key, among].append((score.value, rounding(score), place))
    for listed in (sorted(listed) for listed in lists.values() if len(listed) > 1):
        values = [value for value, _, _ in listed]
        for value, margin, place in listed:
            start, end = bisect_left(values, value - margin), bisect_right(values, value + margin)
            for _, _, other in listed[start:end] if end - start <= _MOST_ALIKE else ():
                if rows[place].sources.isdisjoint(rows[other].sources):
                    yield min(place, other), max(place, other)


def _strength(one: Row, other: Row) -> _Strength:
    shared = [
        (ours.value, theirs.value)
        for key, ours in one.scores.items()
        if (theirs := other.scores.get(key)) and None not in (ours.value, theirs.value)
    ]
    names = ((one.paper, other.paper), (one.name_key, other.name_key))
    return _Strength(
        sum(bool(ours) and ours == theirs for ours, theirs in names),
        sum(ours == theirs for ours, theirs in shared),
        len(shared),
    )


def _is_telling(one: Row, other: Row, strength: _Strength) -> bool:
    """Whether the rows' agreement is more than chance.

    A setting such as model size counts only if a row has no other score. Without a shared paper or
    method, two-digit scores must be exactly equal, and a user's own run never matches.
    """
    if not strength.names and any(r.is_own_run for r in (*one.records, *other.records)):
        return False
    ours, theirs = (
        {key for key, s in row.scores.items() if s.value is not None and not is_setting(s.name)}
        for row in (one, other)
    )
    if not ours & theirs:
        return bool(strength.names) and not (ours and theirs)
    return bool(strength.names or strength.exact_scores) or all(
        abs(row.scores[key].value or 0) >= 199 * rounding(row.scores[key])
        for key in ours & theirs
        for row in (one, other)
    )


def _why_a_guess(one: Row, other: Row) -> str | None:
    if one.paper and other.paper and one.paper != other.paper:
        return "the scores agree, and one row gives its paper by title and the other by id"
    if not _strength(one, other).names:
        return "the rows share no name or paper, but their scores agree and fit no other row"
    return None
