"""Keep a user's text as text, on one line, in the formats that would otherwise run it."""

import re

_MARKDOWN = re.compile(
    r"[\\`*\[\]<>|~$#]"
    r"|&(?=\w+;)"  # Only an entity, so that J&F reads well in a terminal.
    r"|(?<![^\W_])_|_(?![^\W_])"  # An underscore inside a word is already plain.
    r"|^[-+]"
)

_LATEX = str.maketrans(
    {character: rf"\{character}" for character in "&%$#_{}"}
    # At the start of a line, these would be read as arguments of the \\ before them.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def markdown(text: str) -> str:
    escaped = _MARKDOWN.sub(r"\\\g<0>", _one_line(text))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)  # "1. " would open a list.


def latex(text: str) -> str:
    return _one_line(text).translate(_LATEX)


def spreadsheet(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula."""
    return re.sub(r"^(?=[-+=@])", "'", _one_line(text))


def _one_line(text: str) -> str:
    return " ".join(text.split())
