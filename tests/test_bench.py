import subprocess
import sys

import pytest

from bench.scale.__main__ import agree
from citewalk.graph.stores.neo4j.local import missing_tools
from tests.support import ROOT, unavailable


@pytest.mark.slow
def test_the_benchmark_runs_and_its_answers_agree_with_the_peers():
    if problem := missing_tools():
        unavailable(problem)
    options = "1500 --sample 10 --seconds 1 --repeats 1"
    command = [sys.executable, "-m", "bench.scale", *options.split()]
    assert "The answers agree." in subprocess.check_output(command, cwd=ROOT, text=True)


def test_similar_papers_agree_only_if_the_peer_has_each_of_their_counts():
    theirs = {"1": [2, 0], "2": [1, 1]}
    for wrong in ({}, {"id:3": [2, 0]}, {"id:1": [9, 0]}, {"id:1": [2, 0], "id:3": [1, 0]}):
        assert not agree("similar", wrong, theirs)
    assert agree("similar", {"id:1": [2, 0], "id:3": [0, 0]}, theirs)
