"""Reading in a process of its own, so that no file can stall or crash the one that asks."""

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
    """What the module gives to `answer`. Its refusal is raised here."""
    command = [sys.executable, "-P", "-m", module, json.dumps(arguments)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    try:
        done = subprocess.run(
            command, capture_output=True, timeout=limits.READING_SECONDS, env=environment
        )
    except subprocess.TimeoutExpired:
        raise InvalidInputError(
            f"The file was not read within {limits.READING_SECONDS:g} seconds."
        ) from None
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
