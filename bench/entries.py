"""`review`'s verdicts on BibTeX entries, and the entries that `bibliography` writes.

    python -m bench.entries STORE [-v]

STORE is the real one with `papers/corpus --papers`. The entries are HALLMARK's, and the venues are
DBLP's and the ACL Anthology's. A third of each, chosen by a digest, was held out.
"""

import gzip
import json
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import citewalk
from bench.support import DATA
from citewalk.graph.model.text import digest

VERBOSE = "-v" in sys.argv


def part_of(name: str) -> str:
    return "Held out" if int(digest(name), 16) % 3 == 0 else "Tuned on"


def verdicts(graph: citewalk.Citewalk) -> None:
    with gzip.open(DATA / "labels/entries.jsonl.gz", "rt", encoding="utf-8") as file:
        cases = {case["key"]: case for case in map(json.loads, file)}
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "entries.bib")).open("w", encoding="utf-8") as file:
            for key, case in cases.items():
                fields = "".join(
                    f"  {name} = {{{text}}},\n" for name, text in case["fields"].items()
                )
                file.write(f"@{case['type']}{{{key},\n{fields}}}\n")
        checked = graph.review(path, limit=0).checked
    tally = defaultdict(Counter)
    for entry in checked:
        part, label = part_of(entry.key), cases[entry.key]["label"]
        tally[part, label][entry.verdict] += 1
        is_wrong = entry.verdict == ("differs" if label == "valid" else "agrees")
        if VERBOSE and part == "Tuned on" and is_wrong:
            print(f"  {label}: {cases[entry.key]['fields']} {entry.differences}")
    for (part, label), counts in sorted(tally.items()):
        known = counts.total() - counts["not known"]
        print(f"{part}, {label}: {counts['differs']} of {known} differ; of {counts.total()} in all")


if __name__ == "__main__":
    verdicts(citewalk.open(sys.argv[1]))
