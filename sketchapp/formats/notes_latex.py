"""Notes as LaTeX, to be pasted into a document."""

import re
from collections.abc import Sequence

from sketchapp import notation
from sketchapp.formats.notes_text import PlainText
from sketchapp.notes.blocks import Figure, ListItem, Words

_SPECIAL = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_SPECIAL |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
# What recognition writes, and the like. Typed text may hold any command, and one that is not here stays text.
_MATHS_COMMANDS = re.compile(
    r"frac|sqrt|hat|widehat|tilde|overline|bar|d?dot|vec|left|right|math(rm|bf|it|cal|bb)|text|binom|operatorname"
    r"|(arc)?(sin|cos|tan)h?|log|lim|ln|exp|max|min|mod|det|gcd|sup|inf|sec|csc|cot|arg|dim|deg|limits|[lc]?dots"
)


def _is_harmless(formula: str) -> bool:
    commands = re.findall(r"\\([a-zA-Z]+)", formula)
    is_known = all(_MATHS_COMMANDS.fullmatch(name) or len(notation.plain(f"$\\{name}$")) == 1 for name in commands)
    return is_known and "^^" not in formula


def _escaped(text: str) -> str:
    def sign(match: re.Match[str]) -> str:
        found = match[0]
        if found in _SPECIAL or found.isascii():
            return _SPECIAL.get(found, f"\\{found}")
        return f"$\\{command}$" if (command := notation.command_for(found)) else found

    return re.sub(r"[\\~^<>|\[\]#$%&_{}]|[^\x00-\x7f]", sign, text)


def _formula(latex: str) -> str:
    return re.sub(r"(?<!\\)[%#&]", r"\\\g<0>", latex)


class Latex(PlainText):
    """It needs no package but amsmath and amssymb."""

    line_break = " \\\\\n"
    divider = r"\noindent\hrulefill"

    def words(self, words: Words) -> str:
        """A formula with a command that is not plain maths is escaped like any other text."""
        parts = notation.spans(words.text) if notation.has_maths(words.text) else [(notation.plain(words.text), False)]
        text = "".join(
            f"${_formula(part)}$" if is_latex and _is_harmless(part) else _escaped(part) for part, is_latex in parts
        )
        return rf"\emph{{{text}}}" if words.strong else f"(struck out: {text})" if words.struck else text

    def heading(self, text: str, level: int) -> str:
        return rf"\{'sub' * (level - 1)}section*{{{text}}}"

    def formula(self, latex: str) -> str:
        return rf"\[ {_formula(latex)} \]" if _is_harmless(latex) else _escaped(latex)

    def code(self, lines: Sequence[str]) -> str:
        return self.line_break.join(rf"\texttt{{{_escaped(line).replace(' ', '~')}}}" for line in lines)

    def table(self, rows: list[list[str]]) -> str:
        head, *body = (" & ".join(row) + r" \\" for row in rows)
        return "\n".join([rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}", head, r"\hline", *body, r"\end{tabular}"])

    def figure(self, figure: Figure) -> str:
        return "% a figure"

    def list_of(self, items: Sequence[ListItem]) -> str:
        """Nested `itemize` and `enumerate`, with the numbers that were written."""
        lines: list[str] = []
        open_lists: list[str] = []

        def close_to(depth: int) -> None:
            while len(open_lists) > depth:
                lines.append("  " * (len(open_lists) - 1) + rf"\end{{{open_lists.pop()}}}")

        for item in items:
            kind = "itemize" if item.number is None else "enumerate"
            close_to(item.depth + (open_lists[item.depth : item.depth + 1] == [kind]))
            if len(open_lists) <= item.depth:
                lines.append("  " * len(open_lists) + rf"\begin{{{kind}}}")
                open_lists.append(kind)
            sign = "" if item.ticked is None else "[{[x]}]" if item.ticked else "[{[~]}]"
            sign = sign if item.number is None else f"[{item.number}.]"
            lines.append("  " * len(open_lists) + rf"\item{sign} " + self.line_break.join(map(self.line, item.lines)))
        close_to(0)
        return "\n".join(lines)
