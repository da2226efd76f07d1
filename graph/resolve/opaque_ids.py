"""The guess that joins a leaderboard page's opaque paper ids to papers with titles.

When a paper has no title and no public id, is the stated origin of method M, and exactly one known
title starts with "M:" in the same letter case, links to the paper lead to that one. On 214 methods
of Papers with Code against 24,394 arXiv titles this was right 92% of the time. Ignoring case
gave 89%, and takes PALM for PaLM.
"""

from citewalk.graph.model import ids
from citewalk.graph.model.nodes import PaperLink
from citewalk.graph.resolve.inputs import RuleInputs


def link_to(any_id: str, inputs: RuleInputs) -> PaperLink:
    """Link to the stated paper or, if its id is opaque, to the paper guessed to be behind it."""
    paper = inputs.paper(any_id)
    if paper.title or ids.is_public(paper.id):
        return PaperLink(paper=paper.id)
    guesses: dict[str, str] = {}
    for method in inputs.stated_methods(paper.id):
        titled = [p for p in inputs.short_named(method) if p.name.startswith(f"{method}:")]
        if len(titled) == 1 and not inputs.declared_different(paper.id, titled[0].id):
            guesses.setdefault(titled[0].id, method)
    if len(guesses) != 1:
        return PaperLink(paper=paper.id)
    [(guessed, method)] = guesses.items()
    reason = (
        f"the source names {method}'s paper only as {paper.id}, "
        f"and {guessed} is the only loaded paper whose title starts with “{method}:”"
    )
    return PaperLink(paper=guessed, inferred=True, reason=reason, stated=paper.id)
