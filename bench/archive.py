"""`get` on a generated archive of the real size and shape, served on loopback.

python -m bench.archive [--papers] [SHARE OF THE SIZE]

The baseline is `json.load` on the same files. Then `fetch --all` gets 3,000 papers
with 40 references each.
"""

import gzip
import json
import os
import random
import string
import subprocess
import sys
import tempfile
import threading
import time
from functools import cached_property
from pathlib import Path

from citewalk.loaders.paperswithcode import archive
from tests.hub import serving
from tests.services import Services

ROWS, LINKS, PAPERS, DATASETS, METHODS, SPAM = 60_000, 300_161, 576_261, 15_008, 2_019, 6_706
REPEATED = 0.62
"""The chance that a task is listed again, under the next. That makes about 155,000 rows in all."""
METRICS = ("Accuracy", "F1", "mAP", "BLEU", "WER", "PSNR", "mIoU", "Error", "AUC", "Params")
VARIANTS = ("", "-S", "-B", "-L", " (ensemble)", " + ResNet-50", " (single model)", "++", " v2")


class Field:
    """A made-up archive with a few large boards and thousands of small ones, like the real one."""

    def __init__(self, share=1.0):
        self.share, self.chance = share, random.Random(1)
        letters = string.ascii_lowercase
        self.words = ["".join(self.chance.choices(letters, k=3 + n % 8)) for n in range(30_000)]
        skew = [1 / (rank + 10) for rank in range(len(self.words))]
        self._stream = self.chance.choices(self.words, skew, k=500_000)

    def many(self, number):
        return max(3, round(number * self.share))

    def text(self, length):
        start = self.chance.randrange(len(self._stream) - length)
        return " ".join(self._stream[start : start + length])

    @cached_property
    def papers(self):
        chance = random.Random(2)

        def paper(number):
            name = "".join(chance.choices(string.ascii_uppercase, k=4)) + "Net"
            title = " ".join(chance.choices(self._stream, k=8)).title()
            arxiv = f"{15 + number % 10}{1 + number // 10 % 12:02}.{number // 120 + 1:05}"
            return name, f"{name}: {title}" if number % 3 else title, arxiv

        return [paper(number) for number in range(self.many(PAPERS))]

    def page(self, paper):
        return (
            f"https://paperswithcode.com/paper/{paper[1].lower().replace(' ', '-')[:40]}{paper[2]}"
        )

    def row(self, paper, metrics):
        name, title, arxiv = paper
        code = [{"title": name, "url": f"https://github.com/{n}/{name}"} for n in self.words[:20]]
        stated = [m for n, m in enumerate(metrics) if not n or self.chance.random() < 0.6]
        return {
            "model_name": name + self.chance.choice(VARIANTS),
            "metrics": {metric: f"{self.chance.uniform(20, 99):.2f}" for metric in stated},
            "paper_title": title,
            "paper_url": f"https://arxiv.org/abs/{arxiv}v1",
            "paper_date": f"20{arxiv[:2]}-{arxiv[2:4]}-15",
            "uses_additional_data": self.chance.random() < 0.1,
            "code_links": code[: min(20, int(self.chance.paretovariate(1.3)) - int(arxiv[-1]) % 2)],
        }

    def task(self, number, left):
        sizes = [
            min(1_000, int(self.chance.paretovariate(1.05) * 2.5) - 1)
            for _ in range(min(60, int(self.chance.paretovariate(1.1) * 1.5)))
        ]
        reporting = self.papers[: self.many(60_000)]
        papers = self.chance.sample(reporting, min(len(reporting), sum(sizes) // 4 + 1))
        boards = []
        for size in sizes:
            width = 40 if self.chance.random() < 0.02 else self.chance.randint(1, 5)
            metrics = [f"{self.chance.choice(METRICS)}{f'@{n}' * bool(n)}" for n in range(width)]
            rows = [self.row(self.chance.choice(papers), metrics) for _ in range(min(size, left))]
            left -= len(rows)
            dataset = self.dataset_name(self.chance.randrange(self.many(DATASETS)))
            boards.append(
                {"dataset": dataset, "subdatasets": [], "sota": {"metrics": metrics, "rows": rows}}
            )
        name = f"{self.text(2).title()} {self.words[-number].title()}"
        return {
            "task": name,
            "description": self.text(60),
            "datasets": boards,
            "subtasks": [],
        }, left

    def dataset_name(self, number):
        return f"{self.words[number].upper()}-{number % 100}"

    def evaluations(self):
        left, number, again = self.many(ROWS), 0, []
        while left:
            task, left = self.task(number := number + 1, left)
            yield (task := task | {"subtasks": again})
            again = [task] if self.chance.random() < REPEATED else []

    def methods(self):
        for name, title, arxiv in self.papers[: self.many(METHODS)]:
            source = {"source_url": f"https://arxiv.org/abs/{arxiv}v1", "source_title": title}
            yield {"name": name, "description": self.text(120), "num_papers": 9, **source}
        for number in range(self.many(SPAM)):
            yield {
                "name": f"Call an airline +1 (888) 555-{number:04}",
                "description": self.text(300),
            }

    def datasets(self):
        for number in range(self.many(DATASETS)):
            name, paper = self.dataset_name(number), self.chance.choice(self.papers)
            origin = {"title": paper[1], "url": self.page(paper)}
            yield {"name": name, "variants": [name], "description": self.text(100), "paper": origin}

    def links(self):
        with_code = self.papers[: self.many(220_000)]
        for number in range(self.many(LINKS)):
            paper = with_code[number] if number < len(with_code) else self.chance.choice(with_code)
            yield {
                "paper_url": self.page(paper),
                "paper_title": paper[1],
                "paper_arxiv_id": paper[2],
                "paper_url_abs": f"https://arxiv.org/abs/{paper[2]}v1",
                "repo_url": f"https://github.com/{self.text(1)}/{paper[0]}-{number}",
            }

    def abstracts(self):
        """Most of a real record's 3.7 kB is the descriptions of its methods."""
        for paper in self.papers:
            yield {
                "paper_url": self.page(paper),
                "arxiv_id": paper[2],
                "title": paper[1],
                "abstract": self.text(150),
                "authors": [self.text(2).title() for _ in range(4)],
                "date": f"20{paper[2][:2]}-{paper[2][2:4]}-15",
                "methods": [{"description": self.text(150)}] * 2,
            }

    def write(self, folder, with_papers=False):
        makers = [self.evaluations, self.methods, self.datasets, self.links, self.abstracts]
        for file, make in zip(
            [*archive.CORE, *[archive.PAPERS] * with_papers], makers, strict=False
        ):
            with gzip.open(folder / file.name, "wt", compresslevel=1) as dump:
                for number, record in enumerate(make()):
                    dump.write(("," if number else "[") + json.dumps(record))
                dump.write("]")


def measured(what, command, environment):
    began = time.monotonic()
    child = subprocess.Popen([sys.executable, *command], env=os.environ | environment)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    assert not status
    print(f"{what}: {time.monotonic() - began:.0f} s, with a peak of {usage.ru_maxrss >> 10} MB")


def fetch_some(field, environment):
    with Services() as services:
        threading.Thread(target=services.serve_forever, daemon=True).start()
        known = [arxiv for _, _, arxiv in field.papers]
        services.references = {paper: field.chance.choices(known, k=40) for paper in known[:60_000]}
        services.titles = {arxiv: title for _, title, arxiv in field.papers}
        services.citers = lambda _: []
        command = ["-m", "citewalk", "fetch", "--all", "--budget", "60"]
        measured(
            "fetch --all, 3,000 papers",
            command,
            environment | {"CITEWALK_S2_URL": services.url, "CITEWALK_OPENALEX_URL": services.url},
        )


PARSE = "import gzip, json, sys\nfor name in sys.argv[1:]: json.load(gzip.open(name))"


def main(*words):
    with_papers = "--papers" in words
    field = Field(float(next((word for word in words if word != "--papers"), 1)))
    with tempfile.TemporaryDirectory() as place, serving(folder := Path(place)) as hub:
        # Generate in a child, or the memory that it takes would count in each command's peak.
        if not (child := os.fork()):
            field.write(folder, with_papers)
            os._exit(0)
        os.waitpid(child, 0)
        environment = hub.environment(folder / "cache") | {"CITEWALK_STORE": f"{place}/s.db"}
        measured("json.load", ["-c", PARSE, *(folder / file.name for file in archive.CORE)], {})
        archive_only = ["-m", "citewalk", "get", "--no-references"]
        measured("get --no-references", archive_only, environment)
        if with_papers:
            measured("get --papers", [*archive_only, "--papers"], environment)
        fetch_some(field, environment)


if __name__ == "__main__":
    main(*sys.argv[1:])
