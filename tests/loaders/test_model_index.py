import json

import pytest


def card(*results, name="lantern"):
    return f"---\nmodel-index: {json.dumps([{'name': name, 'results': results}])}\n---\n"


def result(dataset="Quiz", value=40, args=None, **more):
    said = {"task": {"type": "qa"}, "dataset": {"name": dataset, "args": args or {}}}
    return said | {"metrics": [{"type": "acc", "value": value}]} | more


def scores(row):
    return {score.metric: score.raw for score in row.scores}


def test_nested_metrics_are_kept(graph, load):
    metrics = "{PSNR/SSIM: {PSNR: 29.5, SSIM: 0.93}, val: {PSNR: 30}}"
    load(index=f"Models:\n- Name: m\n  Results:\n  - {{Dataset: D, Task: T, Metrics: {metrics}}}\n")
    [row] = graph.leaderboard("D").items
    assert scores(row) == {"PSNR": "29.5", "SSIM": "0.93", "val PSNR": "30"}


def test_shots_and_other_arguments_are_a_configuration(graph, load):
    metrics = [{"type": "acc", "value": {"strict": 7}, "args": {"beam": 4}}]
    load(card=card(result(args={"num_few_shot": 25}), result(metrics=metrics)))
    rows = {str(row.config): scores(row) for row in graph.leaderboard("Quiz").items}
    assert rows == {"{'num_few_shot': '25'}": {"acc": "40"}, "{'beam': '4'}": {"acc strict": "7"}}


@pytest.mark.parametrize(
    "url", ["https://paperswithcode.com/sota/qa-on-quiz", "https://papers.example/leaderboard"]
)
def test_a_boards_address_is_no_paper(load, url):
    assert load(card=card(result(source={"url": url}))).stats.papers == 0


def test_one_card_is_one_method(graph, load):
    cited = result("C", source={"url": "https://arxiv.org/abs/2001.00001"})
    loaded = load(one=card(result("A"), result("B"), cited), other=card(result("D"), result("E")))
    assert (loaded.stats.results, loaded.stats.methods) == (5, 2)


def test_none_can_be_a_methods_name(graph, load):
    load(
        card=card(result(), name="None"), table="task,dataset,metric,value,method\nT,D,F1,1,None\n"
    )
    assert [graph.leaderboard(name).items[0].method for name in ("Quiz", "D")] == ["None"] * 2
