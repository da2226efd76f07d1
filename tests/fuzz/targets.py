"""Search with atheris for an input that fails one of the checks in `checks.py`.

python -m tests.fuzz.targets ids|scores|pages|tables [-max_total_time=600]
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["citewalk"], enable_loader_override=False):
    from tests.fuzz.checks import TARGETS


def main(target, *options):
    check, seeds = TARGETS[target]
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_text(seed)
        atheris.Setup(
            [sys.argv[0], str(corpus), "-timeout=30", *options],
            lambda data: check(data.decode(errors="ignore"), Path(folder)),
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
