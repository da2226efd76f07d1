"""The peak memory of loading a generated 2 GB dump of Papers with Code's papers.

python -m bench.archive
"""

import json
import random
import resource
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.support import timed

SIZE = 2 * 2**30


def generate(path: Path) -> int:
    """Most of a real record's 3.7 kB is the descriptions of its methods."""
    chance = random.Random(1)
    words = [
        "".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 10)))
        for _ in range(20_000)
    ]
    methods = [
        {"name": word, "description": " ".join(chance.choices(words, k=150))}
        for word in words[:500]
    ]
    with path.open("w") as dump:
        for number in range(sys.maxsize):
            paper = {
                "paper_url": f"https://paperswithcode.com/paper/paper-{number}",
                "arxiv_id": f"{15 + number // 90_000}01.{number % 90_000 + 1:05}",
                "title": " ".join(chance.choices(words, k=9)),
                "abstract": " ".join(chance.choices(words, k=150)),
                "authors": [" ".join(chance.choices(words, k=2)) for _ in range(4)],
                "date": "2020-01-31",
                "methods": chance.choices(methods, k=2),
            }
            dump.write(("," if number else "[") + json.dumps(paper))
            if dump.tell() > SIZE:
                break
        dump.write("]")
    return number + 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        papers = generate(Path(folder, "papers.json"))
        load = [
            sys.executable,
            "-m",
            "citewalk",
            "load",
            f"{folder}/papers.json",
            "--store",
            f"{folder}/s.db",
        ]
        seconds = timed(lambda: subprocess.run(load, check=True))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{papers:,} papers in {seconds:.0f} s, with a peak of {peak:.0f} MB")
