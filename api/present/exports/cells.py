"""Text for a spreadsheet's cell."""

import re

_FORMULA = re.compile(r"'*[=+@-](?!\d*\.?\d+(?:e-?\d+)?%?$)")


def inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text. citewalk's loaders take it off.

    >>> inert("=1+1"), inert("-0.5")
    ("'=1+1", '-0.5')
    """
    return f"'{text}" if _FORMULA.match(text) else text
