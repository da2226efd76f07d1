"""What a metric's name says: which way is better, and whether it measures quality at all."""

import re
from functools import lru_cache

from citewalk.graph.model.text import fold

SURE, LIKELY, HINT = 3.0, 1.5, 1.0


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.VERBOSE)


_SIZES = r"[mk]?params?|parameters?|[gmt]?flops?|[gm]?macs|madds"
_LOWER = rf"""
      errors?|err|(?:log)?loss|perplexity|ppl|nll|neg\w*\ log\ likelihood|cross\ entropy
    | [wc]er|f[ivra]d|[ksv]f?id|lpips|niqe|brisque|r?ms[el]e?|n?m[as]e|s?mape|nme|[ni]rmse|rms
    | [a-z]*mp[jv]pe|pve|a?epe|(?:min)?[af]de|ece|eer|fpr|fnr|abs\ ?rel|sq\ ?rel|emd|kld?
    | bp[cdbw]|bits?\ (?:per|dim\w*)|(?:mean|median|average|avg)\ rank|regret|brier|crps
    | distance|chamfer|hausdorff|divergence|latency|runtime|drop|degradation|forgetting|{_SIZES}
    | false\ (?:positive|negative|alarm|accept|reject)\w*|miss\ rate|(?:failure|collision)\ rate
"""
_HIGHER = r"""
      accuracy|[mo]?acc|correct|f\ [01]|[efsv]\ ?measure|f\ ?score|precision|recall|em|exact\ match
    | [a-z]*bleu|rouge\w*|meteor|cider|spice|chrf|psnr|ssim|pesq|s?[sd]dri?|smatch|eao|overlap
    | [ms]?a[pr][sml]?|[a-z]?iou|dice|dsc|jaccard|pq|pck\w*|auc|auroc|aupr\w*|mrr|n?dcg|hits?
    | (?:r|p|rank|top|pass)\ (?:at\ )?\d+(?!\ err)|reciprocal\ rank|nmi|ari|mota|hota|idf|[ul]as
    | mcc|plcc|srcc|correlation|spearman|pearson|kappa|sensitivity|specificity|similarity|elo
    | reward|return|success|win\ rate|fps|throughput|reduction|improvement|speedup
"""
_MEASURE = _words(f"(?P<lower>{_LOWER})|{_HIGHER}")
_HINTED = _words(r"(?P<lower>time|cost|memory|entropy|deviation|rank|dist|size|nats|bits)|scores?")
# Such an acronym mostly ends in "error", "error rate" or "distance". In lower case it is a word.
_ERROR_ACRONYM = re.compile(r"(?<![A-Z])(?:[A-Z]{2,4}E|[A-Z]ER|[CHF]D|SAD|MAD|MR)(?![A-Za-z])")
_CONDITION = re.compile(r"@|(?<=.)\b(?:at|over|on|for|with|until|under|within|vs)\b(?! ?\d)", re.I)
_DIVIDED = re.compile(r"(?<!bits)(?<!bit) per .*")
_NEGATED = re.compile(r"(?:neg|negative|negated|minus) ")
_COST = _words(rf"{_SIZES}|size|fps|latency|runtime|throughput|hardware|operations|(?<!real\ )time")
_SETTING = _words(
    r"""sigma|noise|seeds?|epochs?|steps|batch|layers|resolution|frames|views|backbone|split
    |temperature|lr|learning\ rate|tokens|(?:number|num|n)\ (?:of\ )?\w+|shots|year"""
)
_AVERAGE = re.compile(
    r"(?:(?:macro |micro )?(?:avg|average|overall|mean)(?: score| acc| accuracy)?|all|total)"
    r"|(?:avg|average|overall) (?!precision|recall|rank|overlap).*|.* (?:avg|average|overall)"
)


@lru_cache(maxsize=10_000)
def leaning(metric: str) -> float:
    """How firmly the name says that higher (above 0) or lower (below 0) is better.

    The last measure in the name is its head noun. Conditions, as in "TAR @ FPR", do not count.

    >>> [leaning(name) for name in ("Error detection F1", "Top-1 Error", "Laptop (Acc)", "Face")]
    [3.0, -3.0, 1.5, 0.0]
    """
    if "↓" in metric or "↑" in metric:
        return -SURE if "↓" in metric else SURE
    head, *remarks = (_CONDITION.split(part)[0] for part in re.split(r"[([]", metric))
    head = metric if re.fullmatch(r"(?i)r|p|pass|top", head.strip()) else head
    sure = _last(_MEASURE, head)
    if sure < 0 and _NEGATED.match(fold(head)) and "likelihood" not in head.lower():
        return SURE
    acronym = -1 if _ERROR_ACRONYM.search(head) else 0
    return (
        SURE * sure
        or LIKELY * _last(_MEASURE, " ".join(remarks))
        or HINT * (_last(_HINTED, head) or acronym)
    )


@lru_cache(maxsize=10_000)
def is_setting(metric: str) -> bool:
    """Whether it describes the model or the experiment, as a size or a noise level does."""
    name = fold(metric.partition("(")[0].replace("\N{GREEK SMALL LETTER SIGMA}", "sigma"))
    if last := list(_MEASURE.finditer(name))[-1:]:
        return bool(_COST.fullmatch(last[0][0]))
    return bool(_COST.search(name) or _SETTING.search(name))


def is_average(metric: str) -> bool:
    """Whether it sums up other metrics. "Average Precision" is a measure of its own."""
    return bool(_AVERAGE.fullmatch(fold(metric)))


def _last(measures: re.Pattern[str], text: str) -> int:
    spaced = _DIVIDED.sub("", re.sub(r"(?<=[a-z])(?=\d)", " ", fold(text)))
    found = [-1 if match["lower"] else 1 for match in measures.finditer(spaced)]
    return found[-1] if found else 0
