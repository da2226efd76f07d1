"""Whether `verify` finds each random change of a byte that alters an answer.

python -m bench.damage [CHANGES]
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import citewalk
from citewalk.api.demo import load_examples
from citewalk.graph.stores.sqlite.index import cache, ranks
from tests.support import CONVAI2, OPT, all_answers


def answers(graph: citewalk.Citewalk) -> object:
    cache.clear()
    ranks.clear()
    try:
        return all_answers(graph, [CONVAI2, OPT], ["Cornell", "aggregate"]), graph.export()
    except Exception as error:
        return error


def trial(store: Path, wanted: int) -> Counter[str]:
    """Zero bytes are mostly free space, so nine changes in ten go to the others."""
    graph, whole, chance = citewalk.open(store), store.read_bytes(), random.Random(1)
    right, used = answers(graph), [place for place, byte in enumerate(whole) if byte]
    seen = Counter[str]()
    while seen["altered an answer"] < wanted:
        damaged = bytearray(whole)
        place = chance.choice(used if chance.random() < 0.9 else range(len(whole)))
        damaged[place] ^= chance.randrange(1, 256)
        store.write_bytes(damaged)
        try:
            verdict = graph.verify()
        except citewalk.UnavailableError:
            verdict = None
        is_altered, is_found = answers(graph) != right, not verdict or not verdict.sound
        seen.update({"changes": 1, "altered an answer": is_altered, "found": is_found})
        seen["missed"] += is_altered and not is_found
        if verdict and verdict.rebuild_mends:
            graph.rebuild()
            seen["rebuilt"] += 1
            seen["rebuilt in vain"] += answers(graph) != right or not graph.verify().sound
    return seen


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        load_examples(Path(folder, "a.db"))
        print(dict(trial(Path(folder, "a.db"), int(sys.argv[1]) if sys.argv[1:] else 200)))
