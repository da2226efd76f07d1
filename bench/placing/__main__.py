"""python -m bench.placing          the figures, on the papers that were held out
python -m bench.placing --fit    writes the trees first. It needs the extra `bench`, and 20 minutes.
"""

import sys
import tempfile
from contextlib import suppress
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import citewalk
from bench.placing.cases import HELD_OUT, Case, Label, figures, prepared, unpack
from citewalk.graph.model.text import metric_key


def outcomes(folder: Path, part: int) -> list[tuple[Case, set[Label]]]:
    graph, cases = prepared(folder, part)
    found = [(case, set[Label]()) for case in cases]
    for case, placed in found:
        with suppress(citewalk.InvalidInputError):
            placed.update(
                Label(column.benchmark.id, metric_key(column.metric), row.value)
                for column in graph.review(case.path, limit=0).placed
                for row in column.rows
            )
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        unpack(folder := Path(place))
        if "--fit" in sys.argv:
            from bench.placing.fitting import write_trees

            write_trees(folder)
        with Pool(2) as pool:
            parts = pool.map(partial(outcomes, folder), HELD_OUT)
        print(f"Held out, {figures(outcome for part in parts for outcome in part)}")
