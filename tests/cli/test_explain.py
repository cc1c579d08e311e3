import re

import pytest

from tests.cli.commands import ADVERT, REMARK, WARNING, collapse_spaces, run_cli


def test_explain_shows_each_step():
    pair = "浙江是个好地方", "浙江是个非常好的地方"
    output = run_cli("explain", *pair, "--min-length", 1, "--threshold", 0.25)
    assert re.search(r"shared +好 地方\n +similarity +1/4 = 0.25", output)
    assert "zhe jiang shi" in output
    assert "Match: " in output
    assert "No match: a text of fewer than" in run_cli("explain", *pair)


@pytest.mark.parametrize(
    ("left", "right", "conclusion"),
    [
        (ADVERT, ADVERT.replace("贷款", "贷❤款"), "Same role: neither adds"),
        (ADVERT, ADVERT.replace("demo_loan88", "other_cash77"), "Same role: only a contact"),
        (ADVERT, WARNING, "Different roles: B adds commentary"),
        (WARNING, ADVERT, "Different roles: A adds commentary"),
        (REMARK, f"{REMARK} 加微信 abc_8899", "Different roles: B adds a payload"),
        (f"{REMARK} 加微信 abc_8899", REMARK, "Different roles: A adds a payload"),
        ("", "\udcff", "Same role"),
    ],
)
def test_explain_compares_roles(left, right, conclusion):
    assert run_cli("explain", left, right).splitlines()[-1].startswith(conclusion)


def test_explain_uses_the_sites_phrases():
    output = collapse_spaces(run_cli("explain", REMARK, f"{REMARK}来玩", "--phrases", "来玩"))
    assert "A plain\n B payload (来玩)" in output and "B adds a payload" in output
