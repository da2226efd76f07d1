"""Recognising the names of benchmarks and models, to tell which way round a table is."""

import re

from citewalk.graph.model.text import fold
from citewalk.graph.vocabulary import any_of

_BENCHMARK = re.compile(f"(?:{any_of('benchmark-names')})(?: ?(?:{any_of('benchmark-variants')}))*")
_MODEL = re.compile(rf"\b(?:{any_of('model-names')})\b")


def is_benchmark(text: str) -> bool:
    """
    >>> [is_benchmark(text) for text in ("MMLU-Pro (5-shot)", "CIFAR-10", "COCO pretraining")]
    [True, True, False]
    """
    name = re.split(r"(?i)[([,]| \d+[- ]shot", text)[0]
    return bool(_BENCHMARK.fullmatch(fold(name)))


def is_model(text: str) -> bool:
    """
    >>> [is_model(text) for text in ("Lantern-7B", "ResNet-50", "ImageNet", "F1")]
    [True, True, False, False]
    """
    return bool(_MODEL.search(fold(text))) and not is_benchmark(text)
