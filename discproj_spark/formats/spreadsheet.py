"""Cells that a spreadsheet shows as text, and never runs as formulas."""

import re

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"'*[=+\-@]")
_NEEDS_QUOTES = re.compile(r'"|[,;] *[=+\-@]')  # Some spreadsheets split at , and ; as well.


def escape_cell(text: str, separators: str = "") -> str:
    """The text as a cell that no spreadsheet takes for a formula, or splits at `separators`."""
    text = " ".join(NOT_IN_XML.sub("", text).split())
    text = f"'{text}" if _FORMULA.match(text) else text
    needs_quotes = _NEEDS_QUOTES.search(text) or any(each in text for each in separators)
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def unescape_cell(text: str) -> str:
    """A cell's text without quotes that only guard a separator, and without that apostrophe."""
    text = re.sub(r'^"([^"]*[,;][^"]*)"$', r"\1", text)
    return text.removeprefix("'") if _FORMULA.match(text) else text
