"""LaTeX to MathML at build time, so that a browser needs no script to show mathematics."""

import html
import re

from math_core import LatexError, LatexToMathML

# The punctuation on either side is taken along, so that no line breaks between it and the formula.
_FORMULA = re.compile(
    r'(?P<before>\(?)<(?P<tag>span|div) class="arithmatex">\\(?P<opening>[(\[])(?P<latex>.*?)\\[)\]]</(?P=tag)>'
    r"(?P<after>[,.:;?)]*)",
    re.DOTALL,
)

# math-core has no struts, and would print the "[1ex]" of "\\[1ex]". The style sheet spaces the rows instead.
_ROW_SPACING = re.compile(r"(?<=\\\\)\[[\d.]+[a-z]{2}\]|\\rule\{0pt\}\{[^}]*\}")

_converter = LatexToMathML(fancy_error=False)


class FormulaError(Exception):
    """A formula is not LaTeX that can be typeset."""


def typeset(page: str) -> str:
    """The page's HTML, with MathML for each formula that Arithmatex marked."""
    return _FORMULA.sub(_mathml, page)


def _mathml(found: re.Match[str]) -> str:
    latex, display = _ROW_SPACING.sub("", html.unescape(found["latex"])), found["opening"] == "["
    try:
        mathml = _converter.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise FormulaError(f"in the formula {latex}: {error}") from error
    return '<{tag} class="formula">{before}{0}{after}</{tag}>'.format(mathml, **found.groupdict())
