"""What a metric's name says: which way is better, and whether it measures quality at all."""

import re
from collections.abc import Collection
from functools import lru_cache

from citewalk.graph.model.text import fold

SURE, LIKELY, HINT = 3.0, 1.5, 1.0


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.VERBOSE)


_SIZES = r"[mk]?params?|parameters?|[gmt]?flops?|[gm]?macs|madds"
_LOWER = rf"""
      errors?|err|(?:log)?loss|perplexity|ppl|nll|neg\w*\ log\ likelihood|cross\ entropy
    | [wc]er|f[ivra]d|[ksv]f?id|lpips|niqe|brisque|m?r?ms[el]e?|n?m[as]e|s?mape|nme|[ni]rmse|rms
    | [a-z]*mp[jv]pe|pve|a?epe|(?:min)?[af]de|ece|eer|fpr|fnr|abs\ ?rel|sq\ ?rel|emd|kl(?:d|div)?
    | bp[cdbw]|bpsp|bits?\ (?:per|dim\w*)|(?:mean|median|average|avg)\ rank|regret|brier|crps
    | distance|chamfer|hausdorff|divergence|latency|runtime|drop|degradation|forgetting|jitter
    | false\ (?:positive|negative|alarm|accept|reject)\w*|(?:miss|failure|collision)\ ?rate
    | {_SIZES}
"""
_HIGHER = r"""
      accuracy|[mo]?acc|correct|f\ [01]|[efsv]\ ?measure|f\ ?score|precision|recall|em|exact\ match
    | [a-z]*[bg]leu|rouge\w*|meteor|cider|spice|chrf|sari|smatch|psnr|ssim|pesq|stoi|mos|s?[sd]dri?
    | [ms]?a[pr][sml]?|[a-z]?iou|dice|dsc|jaccard|pq|pck\w*|auc|auroc|aupr\w*|mrr|n?dcg|hits?|eao
    | (?:h?r|p|rank|top|pass)\ (?:at\ )?\d+|reciprocal\ rank|nmi|ari|mota|hota|idf|[ul]as|spl|elo
    | mcc|plcc|srcc|correlation|spearman|pearson|kappa|sensitivity|specificity|similarity|overlap
    | reward|return|success|win\ rate|fps|throughput|reduction|improvement|speedup|consistency
"""
_MEASURE = _words(f"(?P<lower>{_LOWER})|{_HIGHER}")
_HINTED = _words(r"(?P<lower>time|cost|memory|entropy|deviation|rank|dist|size|nats|bits)|scores?")
# Such an acronym mostly ends in "error", "error rate" or "distance". In lower case it is a word.
_ERROR_ACRONYM = re.compile(r"(?<![A-Z])(?:[A-Z]{2,4}E|[A-Z]ER|[CHF]D|SAD|MAD|MR)(?![A-Za-z])")
_CONDITION = re.compile(r"(?i)(?<=.)\b(?:at\b(?![ _-]*\d)|(?:over|on|for|with|until|under|vs)\b)")
_DIVIDED = re.compile(r"(?<!bits)(?<!bit) per .*")
_NEGATED = re.compile(r"(?:neg|negative|negated|minus) ")
_COST = _words(
    rf"{_SIZES}|size|fps|speed|latency|runtime|throughput|hardware|operations|(?<!real\ )time"
)
_SETTING = _words(
    r"""sigma|noise|seeds?|epochs?|steps|batch|layers|resolution|frames|views|backbone|split
    |temperature|lr|learning\ rate|tokens|(?:number|num|n)\ (?:of\ )?\w+|shots|year"""
)
_SUMS_UP = re.compile(r"\b(?:(?:macro |micro )?(?:avg|average|overall|mean)|^all$|^total$)\b")


@lru_cache(maxsize=10_000)
def leaning(metric: str) -> float:
    """How firmly the name says that higher (above 0) or lower (below 0) is better.

    The last measure in the name is its head noun. Conditions, as in "TAR @ FPR", do not count.

    >>> [leaning(name) for name in ("Error detection F1", "Top-1 Error", "Laptop (Acc)", "Face")]
    [3.0, -3.0, 1.5, 0.0]
    """
    if "↓" in metric or "↑" in metric:
        return -SURE if "↓" in metric else SURE
    parts = re.split(r"[([]", metric.replace("@", " at ").lstrip("( "))
    head, *remarks = (_CONDITION.split(part)[0] for part in parts)
    sure = _last(_MEASURE, head)
    if sure < 0 and _NEGATED.match(fold(head)) and "likelihood" not in head.lower():
        return SURE
    return (
        SURE * sure
        or LIKELY * _last(_MEASURE, " ".join(remarks))
        or HINT * _last(_HINTED, head)
        or (-HINT / 2 if _ERROR_ACRONYM.search(head) else 0.0)
    )


@lru_cache(maxsize=10_000)
def is_setting(metric: str) -> bool:
    """Whether it describes the model or the experiment, as a size or a noise level does."""
    name = _spaced(metric.partition("(")[0].replace("\N{GREEK SMALL LETTER SIGMA}", "sigma"))
    if last := list(_MEASURE.finditer(name))[-1:]:
        return bool(_COST.fullmatch(last[0][0]))
    return bool(_COST.search(name) or _SETTING.search(name))


def is_average(metric: str, others: Collection[str]) -> bool:
    """Whether it sums up the board's other metrics: "Avg", or "SDR (avg)" beside "SDR (bass)"."""
    rest, found = _SUMS_UP.subn("", fold(metric))
    measure = set(rest.split())
    return bool(found) and (
        not measure
        or sum(measure < set(fold(name).split()) for name in others if name != metric) > 1
    )


def _spaced(text: str) -> str:
    return re.sub(r"(?<=[a-z])(?=\d)", " ", fold(text))


def _last(measures: re.Pattern[str], text: str) -> int:
    spaced = _DIVIDED.sub("", _spaced(text))
    found = [-1 if match["lower"] else 1 for match in measures.finditer(spaced)]
    return found[-1] if found else 0
