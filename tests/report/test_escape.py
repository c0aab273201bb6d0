import pytest

from vosflow.report import escape


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("J&F of no_crf, 1.5 s", "J&F of no_crf, 1.5 s"),
        ("a|b\nc", r"a\|b c"),
        ("<b>[x](y)", r"\<b\>\[x\](y)"),
        ("_a_ __b__ *c* `d` $e$", r"\_a\_ \_\_b\_\_ \*c\* \`d\` \$e\$"),
        ("&amp; \\", "\\&amp; \\\\"),
        ("+ CRF", r"\+ CRF"),
        ("1. First", r"1\. First"),
    ],
)
def test_markdown(text, expected):
    assert escape.markdown(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("50% of J&F_1 #$", r"50\% of J\&F\_1 \#\$"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("[12]\n\n*", "{[}12{]} {*}"),
        ("a<b^c", r"a\textless{}b\textasciicircum{}c"),
    ],
)
def test_latex(text, expected):
    assert escape.latex(text) == expected


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n =1"])
def test_a_formula_becomes_text(formula):
    assert escape.spreadsheet(formula) == "'" + formula.strip()


def test_other_spreadsheet_text_is_unchanged():
    assert escape.spreadsheet("car-turn=1") == "car-turn=1"
