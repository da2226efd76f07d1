import subprocess
import sys

from tests.support import ROOT


def test_the_benchmark_runs_and_its_answers_agree_with_the_peers():
    """Cypher is left out, since its import and its server alone take most of a minute."""
    options = "1500 --sample 10 --seconds 1 --repeats 1 --no-cypher"
    command = [sys.executable, "-m", "bench.scale", *options.split()]
    assert "The answers agree." in subprocess.check_output(command, cwd=ROOT, text=True)
