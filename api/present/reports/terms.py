"""The glossary at the end of a report, with a pattern that detects each term."""

import re

_TERMS = {
    r"\bboards?\b|benchmark": ("Board", "A leaderboard: the results for one task on one dataset."),
    r"\bresults?\b": ("Result", "One row of a board: a method with its scores."),
    r"\brank": ("Rank", "Among the loaded results, on one metric. Ties share a rank."),
    r"\bciters?\b": ("Citer", "A paper that cites it. Only those that are loaded are counted."),
    r"\breport(?:ing|er)\b": (
        "Reporter",
        "The reporting paper, which published a result's scores.",
    ),
    r"\borigins?\b": ("Origin", "The paper that introduced a result's method."),
    r"\bcomponent": ("Component", "The origin of a method that a result's method builds on."),
    r"\bhops?\b": ("Hop", "One link on a path. In a count, one citation."),
    r"\brests?\b": (
        "Rests on",
        "The result's paper uses the work, or the result has its method or is on its dataset.",
    ),
    r"compares? with|\bmentions?\b|only uses": (
        "Uses, compares, mentions",
        "A paper uses a work if it builds on it or takes its method, data or software, and "
        "compares with it if it sets its results against its own. "
        "Anything else is a mention. A program judges this, and errs one time in five.",
    ),
    r"self-citation": ("Self-citation", "One by a paper that shares an author with the cited one."),
    r"\brecords?\b": ("Record", "A result that was better than all earlier ones."),
    r"main path": (
        "Main path",
        "Among the board's own papers, the chain of citations through which the most paths run.",
    ),
    r"\bancestors\b": (
        "Ancestor",
        "A paper that several of the board's papers cite. It is particular if few others do.",
    ),
    r"\btopics?\b": (
        "Topic",
        "Papers with like citations, references and words. A program chose them and their label.",
    ),
    r"\bassumed\b": ("Assumed", "Not stated by a source. A date is then that of the paper."),
    r"\binferred\b|\bguess": ("Inferred", "A guess: a link that no source states."),
    r"against time": ("Against time", "A citation of a later paper, perhaps added in a revision."),
}


def terms_in(text: str) -> dict[str, str]:
    return dict(entry for pattern, entry in _TERMS.items() if re.search(pattern, text, re.I))
