"""The citations whose purposes are known, packed once more so that a walk can follow only them."""

import numpy as np

from citewalk.graph.model.purposes import COMBINATIONS
from citewalk.graph.resolve.citation_details import purposes_of
from citewalk.graph.stores.sqlite.index.adjacency import (
    BY_PURPOSE,
    Adjacency,
    Keys,
    Pairs,
    keys_of,
    pack,
    unpack,
    without,
)
from citewalk.graph.stores.sqlite.read import contexts
from citewalk.graph.stores.sqlite.write.change import Change


def refresh_purposes(change: Change, papers: Keys, citations: Pairs) -> None:
    """Judge these papers' citations again. `citations` are all that they now have, sorted."""
    db = change.db
    if not change.had_contexts and not contexts.has_any(db):
        return
    found = {combination: list[int]() for combination in COMBINATIONS}
    for paper, said in contexts.contexts_of(db, papers.tolist()):
        for cited, bodies in said.items():
            if purposes := purposes_of(contexts.parsed(bodies)):
                found[purposes].append(paper << 32 | cited)
    for combination, listed in found.items():
        references = Adjacency(db, BY_PURPOSE["references"][combination])
        before, after = pack(*references.edges(papers)), np.sort(keys_of(listed))
        after = without(after, without(after, citations))
        added, removed = without(after, before), without(before, after)
        references.update(added, removed)
        turned = (pack(*unpack(pairs)[::-1]) for pairs in (added, removed))
        Adjacency(db, BY_PURPOSE["citers"][combination]).update(*turned)
