"""Seeded runs of the fuzzers. `EXAMPLES=200 make test-slow` makes them longer."""

import importlib.util
import random
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from hypothesis import settings

from citewalk.api.catalogue import CATALOGUE
from tests.fuzz.checks import TARGETS
from tests.support import FULL, ROOT, serving, unavailable

EXAMPLES = settings().max_examples
RUNS = {
    "ids": 1_000 * EXAMPLES,
    "scores": 500 * EXAMPLES,
    "pages": 10 * EXAMPLES,
    "tables": 20 * EXAMPLES,
}
ODD = "\0\t\n\r \"#%'(),-./:;[\\]|\xa0é٣²\u202e\ufeff😀"


def assert_passes(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, (done.stdout + done.stderr)[-5000:]
    return done.stdout + done.stderr


def mutated(seeds, chance):
    """A seed in which a few spans are replaced by odd characters or by pieces of other seeds."""
    text = chance.choice(seeds)
    for _ in range(chance.randint(1, 4)):
        other = chance.choice(seeds)
        piece = other[chance.randrange(len(other)) :][: chance.choice((1, 5, 80))]
        start = chance.randint(0, len(text))
        end = start + chance.choice((0, 1, 5))
        text = text[:start] + chance.choice(("", piece, chance.choice(ODD))) + text[end:]
    return text


@pytest.mark.parametrize("target", TARGETS)
def test_a_parser_survives_mutated_input(target, tmp_path):
    """This has no coverage to guide it, but spares the time that instrumenting takes."""
    (check, seeds), chance = TARGETS[target], random.Random(1)
    for _ in range(RUNS[target] // 3):
        check(mutated(seeds, chance), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_a_parser_survives_atheris(target, tmp_path):
    if not importlib.util.find_spec("atheris"):
        unavailable("atheris has no wheel for this platform")
    options = ["-seed=1", f"-runs={RUNS[target]}", f"-artifact_prefix={tmp_path}/"]
    output = assert_passes([sys.executable, "-m", "tests.fuzz.targets", target, *options], ROOT)
    assert f"Done {RUNS[target]} runs" in output


def test_the_server_keeps_to_its_openapi_document(pages, store, tmp_path):
    # A request that fits the schema may still be refused, say for an unknown name or a bad date.
    options = (
        f"--seed 1 --max-examples {EXAMPLES if FULL else 3} --phases examples,fuzzing --workers 1 "
        "--checks all --exclude-checks positive_data_acceptance"
    )
    with serving(CITEWALK_STORE=str(store)) as address:
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{address}/openapi.json"]
        operations = sum(map(len, httpx2.get(command[-1]).json()["paths"].values()))
        output = assert_passes([*command, *options.split()], tmp_path)
    assert operations > len(CATALOGUE)  # One for each question, and the upload.
    assert f"Tested: {operations}\n" in output
