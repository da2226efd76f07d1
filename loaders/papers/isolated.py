"""Running a parser in a child process, so that a bad file cannot stall or crash the caller."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError


def ask(module: str, *arguments: str) -> Any:
    """Run a module that calls `answer`. Return its result, or raise its refusal."""
    command = [sys.executable, "-P", "-m", module, json.dumps(arguments)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    seconds = limits.READING_SECONDS
    try:
        done = subprocess.run(command, capture_output=True, timeout=seconds, env=environment)
    except subprocess.TimeoutExpired:
        raise InvalidInputError(f"The file was not read within {seconds:g} seconds.") from None
    if done.returncode:
        raise InvalidInputError("The file is damaged, or takes too much memory to read.")
    if "refusal" in (said := json.loads(done.stdout)):
        raise InvalidInputError(said["refusal"])
    return said["answer"]


def answer(work: Callable[..., object]) -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limits.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (limits.READING_MEMORY,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (2 * round(limits.READING_SECONDS),) * 2)
    try:
        print(json.dumps({"answer": work(*json.loads(sys.argv[1]))}))
    except InvalidInputError as error:
        print(json.dumps({"refusal": str(error)}))
