"""Tables as CSV, reStructuredText and LaTeX, in which text stays text."""

import re

import pandas as pd

_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
}


def to_csv(table: pd.DataFrame) -> str:
    """Return CSV in which an apostrophe precedes text that a spreadsheet would run."""

    def defuse(cell: object) -> object:
        if isinstance(cell, list):
            return " ".join(f"{number:.4g}" for number in cell)
        is_formula = isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell)
        return f"'{cell}" if is_formula else cell

    safe = table.assign(**{n: table[n].map(defuse) for n in ("dataset", "scores") if n in table})
    return safe.to_csv(index=False, float_format="%.5g", lineterminator="\n")


def to_rst(rows: list[list[str]], caption: str) -> str:
    """Return a list table whose first row is its header."""
    lines = [f".. list-table:: {_rst(caption)}", "   :header-rows: 1", ""]
    for row in rows:
        lines += [f"   {' ' if at else '*'} - {_rst(cell)}".rstrip() for at, cell in enumerate(row)]
    return "\n".join(lines) + "\n"


def to_latex(rows: list[list[str]], caption: str) -> str:
    """Return a table for the ``booktabs`` package, whose first row is its header."""
    header = " & ".join(map(_stacked, rows[0])) + r" \\"
    body = [" & ".join(map(_latex, row)) + r" \\" for row in rows[1:]]
    lines = [
        *(r"\begin{table}", r"\centering", rf"\caption{{{_latex(caption)}}}"),
        r"\smallskip\footnotesize\setlength{\tabcolsep}{3pt}",
        *(rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}", r"\toprule", header, r"\midrule"),
        *(*body, r"\bottomrule", r"\end{tabular}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"


def _rst(text: str) -> str:
    text = re.sub(r"[\\*`|:@]|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
    # An escaped space renders as nothing, and keeps the start from reading as a list or directive.
    return "\\ " + text if re.match(r"[\W_]|\w+[.)](\s|$)", text) else text


def _stacked(heading: str) -> str:
    """Give each word of a long heading a line, so that the figures set the column's width."""
    words = r"\\".join(map(_latex, heading.split()))
    return rf"\shortstack[r]{{{words}}}" if len(heading) > 12 else _latex(heading)


def _latex(text: str) -> str:
    return "".join(_LATEX.get(sign, sign) for sign in " ".join(text.split()))
