"""Names that are surely of a benchmark or of a model. They tell which way round a table is."""

import re

from citewalk.graph.model.text import fold

_BENCHMARK = re.compile(
    r"""(?:[cm]?mmlu|mmmu|gsm\ ?8k|mgsm|math|aime|gpqa|bbh|big\ bench|agieval|c\ eval|arc|drop
    |hellaswag|winogrande|boolq|lambada|race|humaneval|mbpp|if\ ?eval|arena\ hard|alpacaeval
    |natural\ ?questions|squad|(?:super)?glue|[mqsx]nli|qqp|mrpc|cola|rte|sst|sts\ ?b|wmt|conll
    |wikitext|librispeech|imagenet|cifar|(?:fashion\ ?)?mnist|svhn|(?:ms\ ?)?coco|ade\ ?20k
    |cityscapes|kitti|cora|citeseer|pubmed|ogb[ngl]|[a-z]+qa|[a-z]+\ ?bench)
    (?:\ ?(?:v?\d+k?|[ce]|pro|redux|plus|diamond|hard|easy|challenge|verified|lite))*""",
    re.VERBOSE,
)
_MODEL = re.compile(
    r"""\b\d+(?:x\d+)?[bm]\b|\b(?:ours|baseline|instruct|chat|sota|human|svm|xgboost|lstm|mlp
    |gcn|gat|vit|t5|(?:gpt|llama|qwen|mistral|mixtral|gemma|gemini|claude|phi|deepseek|falcon|yolo
    |vgg)v?\d*|[a-z]*(?:berta?|former|[cgr]nn)|(?!image|word|frame|shape|model)[a-z]+net\d*)\b""",
    re.VERBOSE,
)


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
