"""Escapes text for LaTeX and BibTeX."""

import re
import unicodedata
from functools import cache

# BibTeX counts braces even after a backslash, so they need commands of their own.
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
    }
)
_SIGNS = {"<": "$<$", ">": "$>$", "|": "$|$", '"': "''", "↑": r"$\uparrow$", "↓": r"$\downarrow$"}
_SIGNS |= {"√": r"$\surd$", "∘": r"$\circ$", "·": r"$\cdot$", "≠": r"$\neq$", "∂": r"$\partial$"}
_SIGNS |= {"§": r"\S{}", "¶": r"\P{}", "‖": r"$\|$"}
_NEEDS_NO_PACKAGE = re.compile(
    r"""\\(?:[`'^"~=.cvuHrd]\W*\w\W*|ss|[oOlLi]|aa|AA|ae|AE|oe|OE"""
    r"|text(?:e[nm]dash|quote(?:dbl)?(?:left|right)|ellipsis|daggerdbl|dagger|times|degree)"
    r"|ensuremath{\\(?:[A-Z]?[a-z]*(?:lpha|eta|amma|elta|silon|ota|appa|mbda|igma|mega)"
    r"|[mn]u|[PpXx]i|rho|tau|[Ppc][hs]i|pm|infty|leq?|geq?|sim|approx|ell|rightarrow)})"
)


def escaped(text: str) -> str:
    """Escape TeX's special characters, and leave non-ASCII letters as they are."""
    return text.translate(_ESCAPES)


def typeset(text: str) -> str:
    r"""Escape text so that pdflatex needs no package. Other scripts are kept, for XeLaTeX.

    >>> print(typeset("Łukasz & β-VAE <3 🎉"))
    {\L}ukasz \& {\ensuremath{\beta}}-VAE $<$3
    """
    return re.sub(r'[<>|"]|[^ -~]', lambda sign: _printed(sign[0]), escaped(text)).strip()


@cache
def _printed(sign: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    if sign in _SIGNS:
        return _SIGNS[sign]
    latex = unicode_to_latex(sign, replacement_latex_protection="none", unknown_char_warning=False)
    if _NEEDS_NO_PACKAGE.fullmatch(latex):
        return f"{{{latex}}}"
    plain = unicodedata.normalize("NFKD", sign).encode("ascii", "ignore").decode()
    if unicodedata.category(sign) == "Pd" or sign == "\N{MINUS SIGN}":
        return "-"
    return escaped(plain) or (sign if sign.isalpha() else "")
