"""Guards CSV cells against formula injection."""

import re

_FORMULA = re.compile(r"'*[=+@-](?!\d*\.?\d+(?:e-?\d+)?%?$)")


def inert(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. Our loaders remove it.

    >>> inert("=1+1"), inert("-0.5")
    ("'=1+1", '-0.5')
    """
    return f"'{text}" if _FORMULA.match(text) else text
