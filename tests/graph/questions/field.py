"""A small made-up field with one case of each trap: namesakes, twin boards, wrong dates."""

import json

from tests.support import table

LANTERN, EMBER, WICK, QUIZ, SCENES = (
    f"arxiv:{month}.00001" for month in (1810, 1906, 1907, 1606, 1505)
)
OPTIMISER, LATER, DRAFT, UNTITLED = (
    "arxiv:1512.00001",
    "arxiv:2105.00001",
    "arxiv:2301.00001",
    "arxiv:2201.00001",
)
RESULTS = "task,dataset,metric,value,method,paper,date"
QA = "Question Answering"
CROWD = [f"crowd:{n}" for n in range(60)]

PAPERS = [
    (
        LANTERN,
        "Lantern: Pre-training for Language Understanding",
        2019,
        "Jo Marsh",
        "We light texts.",
    ),
    (EMBER, "Ember: Generalized Language Modelling", 2019, "", ""),
    (WICK, "WickFormer: Predicting Spans", 2019, "", ""),
    (QUIZ, "A Hundred Thousand Questions", 2016, "", ""),
    (SCENES, "Acme SCO: Scenes and Common Objects", 2015, "", ""),
    ("arxiv:2010.00002", "ScO: Scoring Counterfactuals", 2020, "", ""),
    ("arxiv:2006.00001", "Slow Noisy Denoising Models", 2020, "", ""),
    ("arxiv:2106.00002", "Sensing Nerves and Deceit by Machine", 2021, "", ""),
    ("arxiv:2004.00001", "Exploring Self-Attention for Image Recognition", 2020, "", ""),
    ("arxiv:2010.00003", "A Picture Is Worth Many Words", 2020, "", ""),
    ("arxiv:1503.00001", "GRUM: A Search Space Odyssey", 2015, "", ""),
    (OPTIMISER, "A Method for Optimisation", 2015, "", ""),
    *((paper, "", "", "", "") for paper in CROWD),
]
CITATIONS = [
    *((paper, cited) for paper in CROWD for cited in (SCENES, "arxiv:2006.00001", OPTIMISER)),
    *(
        (paper, cited)
        for paper in (EMBER, WICK, "arxiv:1811.00001")
        for cited in (LANTERN, QUIZ, OPTIMISER)
    ),
    ("arxiv:1901.00001", LANTERN),
    ("arxiv:2009.00001", LATER),
    (LATER, "arxiv:2001.00001"),
]
NAMELESS = [
    (QA, "Quiz1.1", "EM", "89.898", "", EMBER, ""),
    (QA, "Quiz1.1", "F1", "95.080", "", EMBER, ""),
    (QA, "Quiz1.1", "Ext. data", "No", "", EMBER, ""),
    (QA, "Quiz1.1", "EM", "60.5", "", "arxiv:1811.00001", ""),
    (QA, "Quiz1.1", "EM", "50.5", "", "arxiv:1701.00001", ""),
    *((QA, "Quiz1.1", "EM", 70 + n / 10, "", f"arxiv:2002.{n + 1:05}", "") for n in range(30)),
    (QA, "Tiny", "EM", 9, "", "arxiv:1901.00001", ""),
    (QA, "Tiny", "EM", 8, "", "arxiv:1901.00002", ""),
    ("Language Modelling", "WikiBooks-103", "Perplexity", 20, "", EMBER, ""),
]
NAMED = [
    (QA, "Quiz1.1", "EM", "89.9", "Ember (single model)", "", "2019-05-21"),
    (QA, "Quiz1.1", "EM", "88.8", "WickFormer (single model)", "", "2019-07-21"),
    (QA, "Quiz1.1", "EM", "88.1", "SA-Net on Lantern", "", "2020-04-06"),
    (QA, "Quiz1.1", "EM", "85.1", "Lantern", "", "2019-01-05"),
    (QA, "Other", "EM", "85.1", "Lantern", "", "2019-01-05"),
    (QA, "Other", "EM", "61", "WickFormer", "", "2017-01-05"),
    (QA, "Other", "EM", "59", "Big (zero-shot) + Vnet", "", ""),
    ("Pictures", "Pets", "Accuracy", "59", "PiT-B/16", "", ""),
    ("Speech", "Words", "BLEU", 5, "A", "", ""),
    ("Speech", "Words", "BLEU score", 4, "B", "", ""),
    (QA, "Other", "EM", "60", "Deep GRUM + CRF", "", ""),
    ("Speech", "Calls", "Word Error Rate (WER)", 5, "A", "", ""),
    ("Speech", "Calls", "WER", 4, "B", "", ""),
    ("Agents", "Shop", "pass@4", 80, "A", "", ""),
    ("Agents", "Shop", "pass^4", 40, "A", "", ""),
    *(
        ("Poses", "Joints", metric, value, "A", "", "")
        for metric, value in (("Ankle", 1), ("Mean", 2))
    ),
    *(("Denoising", "Streets", metric, 15, "A", "", "") for metric in ("sigma", "PSNR")),
    *(
        ("Faces", "Trend", "Nose", v, f"M{v}", "lab:faces", f"{2025 - v}")
        for v in (3, 1, 6, 2, 5, 4)
    ),
    *(
        ("Faces", "Sibling", m, v, f"M{v}", "lab:faces", "")
        for v in (3, 1, 6, 2, 5, 4)
        for m in ("Nose", "RMSE")
    ),
    *(("Faces", "Order", "Nose", v, f"M{v}", "lab:faces", "") for v in range(1, 7)),
    ("Nodes", "Loop", "Accuracy", 70, "", "arxiv:2001.00001", "2020-01-15"),
    ("Nodes", "Loop", "Accuracy", 72, "", "arxiv:2009.00001", "2020-09-15"),
    ("Nodes", "Month", "Accuracy", 70, "", "arxiv:1810.00009", ""),
    ("Nodes", "Month", "Accuracy", 72, "", "arxiv:1811.00009", "2018-10-05"),
    ("Nodes", "Draft", "Accuracy", 70, "", UNTITLED, ""),
    ("Nodes", "Draft", "Accuracy", 72, "", DRAFT, ""),
    ("Nodes", "Sure", "Accuracy", 70, "", LANTERN, ""),
    ("Nodes", "Sure", "Accuracy", 72, "", DRAFT, ""),
]
ELSEWHERE = [
    (QA, "Quiz1.1 test", "EM", 70 + n / 10, "", f"arxiv:2002.{n + 1:05}", "") for n in range(3)
]


def method(name, paper, used_by, description=""):
    url = paper and f"https://arxiv.org/abs/{paper.removeprefix('arxiv:')}"
    return {
        "name": name,
        "full_name": name,
        "source_url": url,
        "num_papers": used_by,
        "description": description,
    }


METHODS = [
    method("Lantern", LANTERN, 900),
    method("SANet", "arxiv:2004.00001", 6),
    method("ZeRO", "arxiv:1910.00001", 5),
    method("V-Net", "arxiv:1505.00002", 400),
    method("GRUM", "", 3000),
    method(
        "Picture Transformer", "arxiv:2010.00003", 300, "The **Picture Transformer**, or **PiT**."
    ),
]
DATASETS = [
    {"name": "Quiz", "variants": ["Quiz1.1"], "paper": {"url": "https://arxiv.org/abs/1606.00001"}},
    {
        "name": "SCO",
        "full_name": "Acme Scenes and Common Objects",
        "variants": [],
        "num_papers": 900,
    },
    {"name": "SNDM", "variants": [], "paper": {"url": "https://arxiv.org/abs/2106.00002"}},
    {"name": "SMALL-TALK", "variants": [], "paper": {"url": "https://arxiv.org/abs/1801.00001"}},
]


def load_field(graph, folder):
    files = {
        "papers.csv": table("id,title,year,authors,abstract", PAPERS),
        "citations.csv": table("citing,cited", CITATIONS),
        "nameless.csv": table(RESULTS, NAMELESS),
        "named.csv": table(RESULTS, NAMED),
        "elsewhere.csv": table(RESULTS, ELSEWHERE),
        "methods.json": json.dumps(METHODS),
        "datasets.json": json.dumps(DATASETS),
        "draft.bib": "@article{a, title={The Holder of the Record}}",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    graph.load(*(folder / name for name in files if name != "draft.bib"))
    graph.load(folder / "draft.bib", cited_by=DRAFT, complete=True)
    return graph
