"""What a metric's name says: which way is better, and whether it measures quality at all."""

import re
from collections.abc import Collection
from functools import lru_cache

from citewalk.graph.model.scores import has_scale, read_number
from citewalk.graph.model.text import fold, metric_key, squash

SURE, LIKELY, USUAL, HINT = 3.0, 1.5, 1.25, 1.0
"""How firmly a name gives a direction. Below `USUAL`, it is in doubt without other evidence."""


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.VERBOSE)


_SIZES = r"[mk]?params?|parameters?|[gmt]?flops?|[gm]?macs|madds"
_LOWER = rf"""
      errors?|err|(?:log)?loss|perplexity|ppl|nll|neg\w*\ log\ likelihood|cross\ entropy
    | [wcdt]er|f[ivra]d|[ksv]f?id|lpips|niqe|brisque|m?r?ms[el]e?|n?m[as]e|s?mape|nme|[ni]rmse|rms
    | [a-z]*mp[jv]pe|n?mve|pve|a?epe|(?:min)?[af]de|ece|eer|fpr|fn?[mr]r|fnr|[ab]p?cer|hter|m?aae
    | abs\ ?rel|sq\ ?rel|emd|kl(?:d|div)?|mmd|wasserstein|hd\ 95|assd|mcd|(?:min)?dcf|self\ bleu
    | bp[cdbwp]|bpsp|bits?\ (?:per|dim\w*)|(?:mean|median|average|avg)\ rank|regret|brier|crps
    | distance|chamfer|hausdorff|divergence|latency|runtime|drop|degradation|forgetting|jitter
    | false\ (?:positive|negative|alarm|accept|reject|discover|match)\w*|ttft|tpot|[ab]ic
    | (?:miss|failure|collision|crash)\ ?rate|inaccuracy|incorrect|misclassifi\w+|distortion
    | davies\ bouldin|sifid|imae|mpve|mm[af]de|nfe|ber|fkgl|{_SIZES}
"""
_HIGHER = r"""
      accuracy|[mo]?acc|correct|f\ [01]|[efsv]\ ?measure|f\ ?score|precision|recall|em|exact\ match
    | [a-z]*[bg]leu|rouge\w*|meteor|cider|spice|chrf|sari|smatch|c?psnr|ssim|pesq|stoi|mos
    | [ms]?a[pr][sml]?|(?:3d|[a-z])?iou|dice|dsc|jaccard|pq|(?:3d)?pck\w*|m?auc|auroc|aupr\w*
    | (?:h?r|p|prec|rank|top|pass)\ (?:at\ )?\d+k?|reciprocal\ rank|nmi|ari|[am]?mo[td]a|hota|idf
    | [ul]as|spl|elo|eao|anls|nds|tpr|tnr|[pn]pv|bleurt|vmaf|r\ squared|c\ index|mrr|n?dcg|hits?
    | mcc|plcc|srcc|correlation|(?:spearman|pearson)r?|kendall|kappa|sensitivity|specificity
    | similarity|overlap|reward|return|success|win\ rate|fps|qps|throughput|speed\ ?up|consistency
    | s?[sd]dri?|reduction|improvement|silhouette|purity
    | (?:inception|opinion|attachment|clip|bert)\ ?score
"""
# Everyday words. They are less sure, since a subtask or a setting may have the same name.
_BAD = r"""
      toxic(?:ity)?|hallucinat\w+|harmful(?:ness)?|unsafe|bias|disparity|violations?|failures?
    | crash(?:es)?|collisions?|timeouts?|misses|mistakes?|defects?|faults?|deaths?|mortality
    | readmissions?|churn|drift|leakage|repetition|over\ ?refusal|risk|lost|switches|drawdown
    | volatility|flicker|artifacts?
"""
_SPENT = r"""
      energy|power\ (?:draw|use|usage)|consumption|emissions?|carbon|co\ 2e?|footprint|v?ram|memory
    | storage|cost|price|overhead|slowdown|delay|lag|wait|downtime|makespan|bitrate|bd\ rate|rtf
    | real\ time\ factor|(?:tour|path|queue)\ length|(?:[gct]pu|core|node)\ (?:hours|days|seconds)
    | (?:^(?:(?:total|mean|avg|average)\ )?|wall\ ?clock\ |(?:inference|infer|run|wall|response|fit
      |(?:train|test|runn|decod|sampl|process|render|load|build|plann|solv|wait)(?:ing)?|execution
      |elapsed|search|query|compute|computation|completion|convergence|eval|[gc]pu)\ )time
    | model\ size
"""
_GOOD = r"""
      (?:help|truth|faith|use)ful(?:ness)?|harmless(?:ness)?|factuality|groundedness|correctness
    | coherence|fluency|relevance|adequacy|naturalness|quality|safety|robustness|fidelity|validity
    | novelty|uniqueness|diversity|distinct|coverage|utility|efficiency|preference|satisfaction
    | (?:pass|solve|succ|completion|click\ through|conversion|detection|survival)\ rate|completion
    | solved|resolved|passed|agreement|profit|revenue|sharpe|elbo|likelihood|mutual\ information
    | explained\ variance|compression\ ratio|certified\ radius|comet|mauve|tar|j\ f|harmonic\ mean
    | uptime|availability|lifetime|battery\ life|survival(?:\ time)?|saved|savings?|free|snri?
    | ^(?:(?:best|total|mean|avg|average|overall|final|test|val|human|normali[sz]ed)\ )*scores?
"""
_MEASURE = _words(f"(?P<lower>{_LOWER})|{_HIGHER}")
_EVERYDAY = _words(f"(?P<lower>{_BAD}|{_SPENT})|{_GOOD}")
_HINTED = _words(r"(?P<lower>time|entropy|deviation|rank|dist|size|nats|bits|gap|penalty)|scores?")
# Such an acronym mostly ends in "error", "error rate" or "distance". In lower case it is a word.
_ERROR_ACRONYM = re.compile(r"(?<![A-Z])(?:[A-Z]{2,4}E|[A-Z]ER|[CHF]D|SAD|MAD|MR)(?![A-Za-z])")
_STATED = re.compile(r"(?i)(?P<lower>↓|(?:lower|smaller|less)\W+(?:is\W+)?better)|↑|higher\W+is")
_CONDITION = re.compile(r"(?i)(?<=.)\b(?:at\b(?![ _-]*\d)|(?:over|on|for|with|until|under|vs)\b)")
_DIVIDED = re.compile(r"(?<!bits)(?<!bit) per .*")
_OPPOSITE = re.compile(r"(?i)(?:neg|negative|negated|minus|inverse)[ _]|(?P<one>1(?:00)?) ?[-/] ?")
_NEGATION = re.compile(r"\b(?:non|no|not|zero|without) $")
_LESS_OF = re.compile(r" (?:reduc(?:tion|ed)|decrease|decline|drop|saved|savings?|free|avoided)\b")
_SPREAD_OF = re.compile(r" (?:gap|difference|diff|variance|var|std|stdev|deviation|change|delta)\b")
_DONE_TO = re.compile(r" (?!normali|weight|averag|align|squar|scal|mask|mix|us|speed)\w{2,}ed\b")
"""A participle after a bad thing may turn it round, as in "Errors fixed"."""
_EFFORT = re.compile(
    r"(?:\w+ ){0,2}(?:time|steps|epochs|iterations|samples|episodes|rounds|queries|tokens|cost"
    r"|energy|distance|miles|hours) (?:to|until|before|between) (?P<event>.+)"
)
_GOAL = _words(
    rf"""{_HIGHER}|{_GOOD}|\d+|converge\w*|threshold|target|goal|solution|solve|reach|first|train
    |detect\w*|recover\w*|repair"""
)
_MISHAP = _words(rf"{_BAD}|errors?|disengagements?|interventions?|exhaustion")
_PER_SECOND = re.compile(r"(?i)[a-z] ?(?:/ ?|[ _]per[ _])s(?:ec(?:ond)?)?\b")
# The attacker wants more of these, and the defender less.
_TWO_SIDED = _words(r"attacks?\ success|jailbreak\w*|evasion|fooling")
_COST = _words(
    rf"{_SIZES}|size|fps|speed|latency|runtime|throughput|qps|ttft|tpot|hardware|operations"
    r"|(?<!real\ )time"
)
_SETTING = _words(
    r"""sigma|noise|seeds?|epochs?|steps|batch|layers|resolution|frames|views|backbone|split
    |temperature|lr|learning\ rate|tokens|(?:number|num|n)\ (?:of\ )?\w+|shots|year"""
)
_SHARE = _words(
    r"""accuracy|[mo]?acc|correct|f\ [01]|\w?\ ?measure|f\ ?score|precision|recall|em|exact\ match
    |\w*bleu|rouge\w*|meteor|stoi|ssim|[ms]?ap|\w?iou|dice|pq|m?auc|auroc|mrr|n?dcg|hits?|success
    |(?:h?r|p|rank|top|pass)\ (?:at\ )?\d+|sensitivity|specificity|spearman|pearson|mcc|rate
    |error|err|[wcde]er|fpr|percent\w*"""
)
_SCALE = r"(?: (?:[kmbg]|in|millions?|billions?))*"
_QUANTITIES = {
    "parameters": re.compile(
        rf"(?:(?:number of|num|no|n|total) )?m?param(?:eter)?s?(?: count)?{_SCALE}"
    ),
    "flops": re.compile(rf"[mgt]? ?flops?{_SCALE}"),
}
_FEWEST_PARAMETERS = 10_000
_SUMS_UP = re.compile(r"\b(?:(?:macro |micro )?(?:avg|average|overall|mean)|^all$|^total$)\b")


@lru_cache(maxsize=10_000)
def leaning(metric: str) -> float:
    """How firmly the name says that higher (above 0) or lower (below 0) is better.

    The last measure in the name is its head noun. Conditions, as in "TAR @ FPR", do not count.

    >>> [leaning(name) for name in ("Error detection F1", "Top-1 Error", "Laptop (Acc)", "Face")]
    [3.0, -3.0, 1.5, 0.0]
    >>> [leaning(name) for name in ("Time to accuracy", "Time saved", "Distance walked")]
    [-1.5, 1.25, -1.0]
    """
    if stated := _STATED.search(metric):
        return SURE * _sign(stated)
    parts = re.split(r"[([]", metric.replace("@", " at ").lstrip("( "))
    if effort := _EFFORT.fullmatch(_spaced(parts[0])):
        event = effort["event"]
        return LIKELY if _MISHAP.search(event) else -LIKELY if _GOAL.search(event) else -HINT
    head, *remarks = (_CONDITION.split(part)[0] for part in parts)
    by_head = _of_phrase(head)
    by_remarks = _of_phrase(" ".join(remarks)) if abs(by_head) < SURE else 0.0
    if abs(by_remarks) == SURE:
        return LIKELY * by_remarks / SURE
    if not by_head and _PER_SECOND.search(metric):
        return USUAL
    if _TWO_SIDED.search(fold(head)):
        return HINT * by_head / SURE
    return (
        by_head
        or HINT * _sign(_last(_HINTED, _spaced(head)))
        or (-HINT / 2 if _ERROR_ACRONYM.search(head) else 0.0)
    )


@lru_cache(maxsize=10_000)
def is_setting(metric: str) -> bool:
    """Whether it describes the model or the experiment, as a size or a noise level does."""
    name = _spaced(metric.partition("(")[0].replace("\N{GREEK SMALL LETTER SIGMA}", "sigma"))
    if last := _last(_MEASURE, name):
        return bool(_COST.fullmatch(last[0]))
    return bool(_COST.search(name) or _SETTING.search(name))


def quantity(name: str) -> str:
    """What a name measures, for the few that every source spells in its own way.

    >>> [quantity(name) for name in ("#Params (M)", "Number of params", "GFLOPs", "Top 1")]
    ['parameters', 'parameters', 'flops', 'top1']
    """
    known = (what for what, spellings in _QUANTITIES.items() if spellings.fullmatch(fold(name)))
    return next(known, squash(metric_key(name)))


def is_in_millions(raw: str, metric: str) -> bool:
    """Whether it is a bare count of parameters that is too small for any model."""
    if quantity(metric) != "parameters" or has_scale(raw, metric):
        return False
    return 0 < (read_number(raw) or 0) < _FEWEST_PARAMETERS


def is_share(metric: str) -> bool:
    """Whether people write it both as a fraction and as a percentage."""
    return "%" in metric or bool(_SHARE.search(_spaced(metric.replace("@", " at "))))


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


def _of_phrase(phrase: str) -> float:
    """The leaning of its last measure, as the words around that change it."""
    text = _DIVIDED.sub("", _spaced(phrase))
    if (less := _LESS_OF.search(text)) and (before := _of_phrase(text[: less.start()])):
        # In "Loss-free accuracy", another measure follows.
        return _of_phrase(text[less.end() :]) or -before
    sure, everyday = _last(_MEASURE, text), _last(_EVERYDAY, text)
    if not (found := sure or everyday):
        return 0.0
    sign, rest = _sign(found), text[found.end() :]
    if opposite := _OPPOSITE.match(phrase):
        # "1 - accuracy" is turned round, but not "1-shot accuracy", nor F1 of the negative class.
        is_next = text[: found.start()].strip() == opposite["one"]
        is_class = sign > 0 and is_share(found[0])
        if is_next if opposite["one"] else found.start() and not is_class:
            sign = -sign
    elif sign < 0 and _NEGATION.search(text, 0, found.start()):
        sign = 1
    if sign > 0 and _SPREAD_OF.search(rest):
        return -HINT
    is_in_doubt = (_sign(found) < 0 and _DONE_TO.match(rest)) or (
        everyday and everyday.start() >= found.end() and _sign(everyday) != _sign(found)
    )
    return sign * (HINT if is_in_doubt else SURE if sure else USUAL)


def _last(measures: re.Pattern[str], text: str) -> re.Match[str] | None:
    return next(reversed(list(measures.finditer(text))), None)


def _sign(match: re.Match[str] | None) -> int:
    return 0 if not match else -1 if match["lower"] else 1
