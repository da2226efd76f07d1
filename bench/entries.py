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
from bench.labelled import cases
from bench.support import DATA
from citewalk.graph.model.person_names import family_key
from citewalk.graph.model.text import digest

VERBOSE = "-v" in sys.argv


def part_of(name: str) -> str:
    return "Held out" if int(digest(name), 16) % 3 == 0 else "Tuned on"


def verdicts(graph: citewalk.Citewalk) -> None:
    with gzip.open(DATA / "labels/entries.jsonl.gz", "rt", encoding="utf-8") as file:
        labelled = {case["key"]: case for case in map(json.loads, file)}
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "entries.bib")).open("w", encoding="utf-8") as file:
            for key, case in labelled.items():
                fields = "".join(
                    f"  {name} = {{{text}}},\n" for name, text in case["fields"].items()
                )
                file.write(f"@{case['type']}{{{key},\n{fields}}}\n")
        checked = graph.review(path, limit=0).checked
    tally = defaultdict(Counter)
    for entry in checked:
        part, label = part_of(entry.key), labelled[entry.key]["label"]
        tally[part, label][entry.verdict] += 1
        is_wrong = entry.verdict == ("differs" if label == "valid" else "agrees")
        if VERBOSE and part == "Tuned on" and is_wrong:
            print(f"  {label}: {labelled[entry.key]['fields']} {entry.differences}")
    for (part, label), counts in sorted(tally.items()):
        known = counts.total() - counts["not known"]
        print(f"{part}, {label}: {counts['differs']} of {known} differ; of {counts.total()} in all")


def written(graph: citewalk.Citewalk) -> None:
    """A preprint with its arXiv year is neither right nor wrong."""
    tally = defaultdict(Counter)
    for case in cases("published"):
        [entry] = graph.bibliography(case["id"]).items
        ours, theirs = (
            [family_key(n) for n in names] for names in (entry.authors, case["authors"].split(";"))
        )
        is_preprint = "arXiv" in (entry.venue or "arXiv")
        is_there = case["venue"].lower() in (entry.venue or "").lower() and entry.year == int(
            case["year"]
        )
        is_by_others = ours and not (
            set(ours) <= set(theirs) if entry.more_authors else set(ours) == set(theirs)
        )
        verdict = "right" if is_there and ours == theirs else "neither"
        verdict = "wrong" if is_by_others or not (is_there or is_preprint) else verdict
        tally[part := part_of(case["id"])][verdict] += 1
        if VERBOSE and part == "Tuned on" and verdict != "right":
            print(
                f"  {verdict}: {case['id']} {entry.venue} {entry.year}; {set(ours) ^ set(theirs)}"
            )
    for part, counts in sorted(tally.items()):
        print(f"{part}: {dict(counts)}")


if __name__ == "__main__":
    written(store := citewalk.open(sys.argv[1]))
    verdicts(store)
