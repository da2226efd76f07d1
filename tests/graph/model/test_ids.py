import pytest

from citewalk.graph.model import ids

SPELLINGS = {
    "arxiv:1902.00098": [
        "1902.00098",
        " 1902.00098v3 ",
        "arXiv:1902.00098",
        "arXiv: 1902.00098v1 [cs.AI]",
        "https://arxiv.org/abs/1902.00098v2",
        "http://www.arxiv.org/pdf/1902.00098.pdf",
        "arxiv.org/pdf/1902.00098v1",
        "https://arxiv.org/abs/1902.00098?context=cs#top",
        "10.48550/arXiv.1902.00098",
        "https://doi.org/10.48550/ARXIV.1902.00098",
        "https://mlsanity.com/paper/1902.00098/",
        "1902,00098",
    ],
    "arxiv:0710.3742": ["0710.3742v1"],
    "arxiv:hep-th/9711200": ["hep-th/9711200v3", "https://arxiv.org/pdf/hep-th/9711200.pdf"],
    "arxiv:solv-int/9901001": ["solv-int/9901001v1"],
    "arxiv:math/0309136": ["math.GT/0309136"],
    "doi:10.1109/cvpr.2016.90": [
        "10.1109/CVPR.2016.90",
        "DOI:10.1109/cvpr.2016.90",
        "https://https://doi.org/10.1109/cvpr.2016.90",
        "https://dx.doi.org/10.1109%2FCVPR.2016.90",
        "https://dl.acm.org/doi/pdf/10.1109/CVPR.2016.90",
    ],
    "acl:P18-1205": [
        "p18-1205",
        "10.18653/v1/P18-1205",
        "https://aclanthology.org/P18-1205/",
        "http://aclweb.org/anthology/P/P18/P18-1205.pdf",
    ],
    "acl:2020.acl-main.1": ["https://aclanthology.org/2020.acl-main.1.pdf", "2020.ACL-main.1"],
    "openalex:W2155007355": ["W2155007355", "https://openalex.org/w2155007355", "MAG:2155007355"],
    "s2:" + "ab" * 20: ["AB" * 20, "https://www.semanticscholar.org/paper/A-Title/" + "ab" * 20],
    "corpusid:470667": ["CorpusId:470667"],
    "pmid:123": ["PMID: 123", "https://pubmed.ncbi.nlm.nih.gov/123/"],
    "openreview:rJl-b3": ["https://openreview.net/pdf?id=rJl-b3"],
    "pwc:deep-nets": ["https://paperswithcode.com/paper/deep-nets"],
    "sota2:" + "68" * 12: ["68" * 12, f"https://www.sota2.com/research/paper/{'68' * 12}.md"],
    "url:example.org/A.pdf": ["http://www.Example.org/A.pdf#page=2", "https://example.org/A.pdf"],
    "lab:Draft-7": ["LAB:Draft-7"],
    "id:9304045": ["9304045"],
}


@pytest.mark.parametrize(
    ("spelling", "normal"), [(s, normal) for normal, all_ in SPELLINGS.items() for s in all_]
)
def test_every_spelling_has_one_normal_form(spelling, normal):
    assert ids.normalise(spelling) == normal
    assert ids.normalise(normal) == normal


@pytest.mark.parametrize(
    "damaged",
    [
        "1810.0481",
        "1902.001",
        "710.3742",
        "1412.698",
        "1412.69800",
        "1.81E+03",
        "1,810.0481",
        "190.200.098",
        "#REF!",
    ],
)
def test_an_id_that_a_spreadsheet_turned_into_a_number_is_refused(damaged):
    with pytest.raises(ids.BadIdError, match="spreadsheet"):
        ids.normalise(damaged)


@pytest.mark.parametrize("bad", ["", "arxiv:hello", "doi:nonsense", "x" * 600])
def test_what_cannot_be_an_id_is_refused(bad):
    with pytest.raises(ids.BadIdError):
        ids.normalise(bad)


def test_ids_are_preferred_in_the_documented_order():
    order = [
        "arxiv:1",
        "doi:1",
        "acl:1",
        "openalex:1",
        "s2:1",
        "sota2:1",
        "url:1",
        "a:1",
        "title:1",
    ]
    assert sorted(set(order), key=ids.preference) == order


@pytest.mark.parametrize(
    ("address", "paper"),
    [
        ("onlinelibrary.wiley.com/doi/10.1111/abcd.12001/abstract", "doi:10.1111/abcd.12001"),
        ("onlinelibrary.wiley.com/doi/epdf/10.1111/abcd.12001?x=1", "doi:10.1111/abcd.12001"),
        ("link.springer.com/content/pdf/10.1007%2Fs01-020-1.pdf", "doi:10.1007/s01-020-1"),
        ("www.frontiersin.org/articles/10.3389/fa.2020.1/full", "doi:10.3389/fa.2020.1"),
        (
            "iopscience.iop.org/article/10.1088/0957-4484/20/2/02/meta",
            "doi:10.1088/0957-4484/20/2/02",
        ),
        ("academic.oup.com/a/advance-article/doi/10.1093/nar/gk12/615", "doi:10.1093/nar/gk12"),
        ("journals.plos.org/plosone/article?id=10.1371/journal.a.1", "doi:10.1371/journal.a.1"),
        (
            "www.biorxiv.org/content/10.1101/2020.01.02.000001v2.full.pdf",
            "doi:10.1101/2020.01.02.000001",
        ),
        ("direct.mit.edu/tacl/article/doi/10.1162/tacl_a_1/43387/Words", "doi:10.1162/tacl_a_1"),
        ("www.emerald.com/insight/content/doi/10.1108/JD-1/full/html", "doi:10.1108/jd-1"),
        ("ads.example/#abs/2015N", "url:ads.example/#abs/2015N"),
        ("doi.org/10.1101/123456v1", "doi:10.1101/123456"),
        ("doi.org/10.1101/gr.123456.111", "doi:10.1101/gr.123456.111"),
        ("arxiv.org/e-print/1810.04805", "arxiv:1810.04805"),
    ],
)
def test_a_publishers_address_gives_the_bare_id(address, paper):
    assert ids.normalise(f"https://{address}") == paper
