import pytest

from citewalk.graph.model.measures import is_average, is_setting, leaning

LOWER = """Test perplexity; WER; FID score; FID10k; Top-1 Error Rate; Loss; Median Rank; minFDE_5;
    CD; Bits per dim; Negative log-likelihood; Accuracy drop; IoU loss; Time per frame; FPR@95"""
HIGHER = """F1; Top 1 Accuracy; BLEU-4; Rank-1; mAP@0.5; Accuracy (1% params); neg_log_loss;
    Per-word Accuracy; Error correction F0.5; LOC F1; Real-time mAP; Error reduction; video R@5;
    Mean reciprocal rank; Accuracy per parameter; Restaurant (F1)"""
UNREAD = "Backbone; Terror; Overall; Yield over PSNR; GAR @ FAR=0.1; per image"


@pytest.mark.parametrize(("sign", "names"), [(-1, LOWER), (1, HIGHER), (0, UNREAD)])
def test_a_name_is_read_by_its_head_noun(sign, names):
    signs = {
        name: (leaning(name) > 0) - (leaning(name) < 0) for name in map(str.strip, names.split(";"))
    }
    assert signs == dict.fromkeys(signs, sign)


def test_sizes_and_settings_are_no_measures_of_quality():
    assert all(map(is_setting, ["Params (M)", "GFLOPs", "Noise level", "Number of views", "FPS"]))
    assert not any(map(is_setting, ["Real-time accuracy", "PSNR (sigma 15)", "Tokens F1", "EM"]))


def test_an_average_is_one_of_other_metrics():
    others = ["SDR (bass)", "SDR (drums)", "SDR (avg)", "Average Precision"]
    assert [name for name in [*others, "Avg."] if is_average(name, others)] == ["SDR (avg)", "Avg."]
