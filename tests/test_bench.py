import subprocess
import sys

from citewalk.graph.stores.neo4j.local import missing_tools
from tests.support import ROOT, unavailable


def test_the_benchmark_runs_and_its_answers_agree_with_the_peers():
    if problem := missing_tools():
        unavailable(problem)
    options = "1500 --sample 10 --seconds 1 --repeats 1"
    command = [sys.executable, "-m", "bench.scale", *options.split()]
    assert "The answers agree." in subprocess.check_output(command, cwd=ROOT, text=True)
