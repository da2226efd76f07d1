import pytest

from citewalk.graph.model.scores import read_number


@pytest.mark.parametrize(
    ("raw", "value"),
    {
        "91.5%": 91.5,
        "0.6527±0.0043": 0.6527,
        "95.23 +- 0.19": 95.23,
        "2.508 (±0.491)": 2.508,
        "21.74M": 21_740_000,
        "~257M": 257_000_000,
        "76.14*": 76.14,
        "**88.0**": 88,
        "143.6(1080Ti)": 143.6,
        "82,5": 82.5,
        "0,123": 0.123,
        "1,514,187": 1_514_187,
        "1.234,5": 1234.5,
        "1 234,5": 1234.5,
        "1.91e-4": 0.000191,
        "1.91E-04": 0.000191,
        ".940": 0.94,
        "\N{MINUS SIGN}0.1": -0.1,
        "4.89 mm": 4.89,
    }.items(),
)
def test_the_number_is_read_out_of_a_decorated_value(raw, value):
    assert read_number(raw) == value


@pytest.mark.parametrize(
    "raw",
    ["39.4 / 41.8", "-", "???", "8-10dB", ">90", "ResNet-34", "7140x3", "0.63.3", "NaN", "1e999"],
)
def test_what_is_not_one_number_has_none(raw):
    assert read_number(raw) is None


def test_the_files_decimal_mark_decides_a_lone_comma():
    assert (read_number("8,247"), read_number("8,247", decimal_comma=True)) == (8247, 8.247)


def test_a_scale_depends_on_the_metric():
    assert read_number("3.5m", "Parameters") == 3_500_000
    assert read_number("3.5m", "Mean error") == 3.5
    assert read_number("91M", "Params (M)") == 91
    assert read_number("11G", "GFLOPs") == 11
