"""Features from the datasets and task qualifiers that the words around a series mention."""

import re
from collections.abc import Set
from functools import lru_cache

from citewalk.graph.model.name_matching import name_of, text_of
from citewalk.graph.model.series import Series
from citewalk.graph.model.terms import parts
from citewalk.graph.questions.review.scales import Scale
from citewalk.graph.vocabulary import word_set

_QUALIFIERS = word_set("task-qualifiers")
_LIKE_A_NAME = re.compile(r"(?:(?<![\w'-])[\w'-]{0,30}[A-Z\d][\w'-]{0,30} ?)+")


class Mentions:
    """`datasets` has the squashed name of every dataset in the store."""

    def __init__(self, series: Series, title: str, abstract: str, datasets: Set[str]) -> None:
        heading, grid = f"{series.block} . {series.heading}", series.grid
        texts = {"heading": heading, "caption": grid.caption, "context": grid.context}
        self._named = {place: _names_in(text) & datasets for place, text in texts.items()}
        self._near = text_of(heading).words | text_of(grid.caption).words
        self._context, self._title = text_of(grid.context).words, text_of(title).words
        self._abstract = text_of(abstract).words

    def features(self, scale: Scale) -> dict[str, float]:
        board, near = scale.board, self._near
        own = [name_of(name).whole for name in (board.dataset, board.on_dataset.name)]
        runs = text_of(f"{board.dataset} . {scale.metric.name}").runs
        found = dict[str, float]()
        for place, named in self._named.items():
            its = sum(name in runs or any(name in o or o in name for o in own) for name in named)
            found |= {
                f"{place} names it": bool(its),
                f"{place} names others": len(named) - its,
                f"{place} names only others": bool(named) and not its,
            }
        qualifiers = _QUALIFIERS.intersection(parts(f"{board.task} {board.dataset}"))
        return found | {
            "qualifiers only on board": len(qualifiers - self._title - self._abstract - near),
            "qualifiers only in title": len(_QUALIFIERS & self._title - qualifiers),
            "qualifiers only in caption": len(_QUALIFIERS & near - qualifiers),
            "qualifiers in both": len(qualifiers & (self._title | near)),
            "dataset's words missing": len(set(parts(board.dataset)) - near - self._context),
            "metric's words missing": len(set(parts(scale.metric.name)) - near),
        }


@lru_cache(maxsize=500)
def _names_in(text: str) -> frozenset[str]:
    return text_of(" . ".join(_LIKE_A_NAME.findall(text))).runs
