"""The few kinds of block that a worked solution is made of, in LaTeX and in Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from svmqp.derivations.worked_math import LINE, width

Column = Sequence[str]  # a heading, and then the cells


@dataclass(frozen=True)
class Display:
    """Lines of mathematics, set flush left under each other."""

    lines: Sequence[str]

    def latex(self) -> str:
        return f"\\begin{{align*}}\n{self._body()}\n\\end{{align*}}"

    def markdown(self) -> str:
        return f"$$\n\\begin{{aligned}}\n{self._body()}\n\\end{{aligned}}\n$$"

    def _body(self) -> str:
        return " \\\\\n".join(f"& {line}" for line in self.lines)


Block = str | Display  # words hold nothing that either format treats specially, but for $mathematics$


def table(first: Column, *columns: Column) -> Iterator[Display]:
    """A table, in as many parts as the page's width needs. Each part repeats the first column."""
    parts: list[list[Column]] = []
    room = 0.0
    for column in columns:
        needed = 2 + max(map(width, column))
        if needed > room:
            parts.append([first])
            room = LINE - 2 - max(map(width, first))
        parts[-1].append(column)
        room -= needed
    for part in parts:
        heading, *rows = (" & ".join(row) for row in zip(*part, strict=True))
        body = " \\\\[2pt]\n".join(rows)
        # The empty box keeps a fraction in the first row clear of the rule.
        top = (
            f"\\begin{{array}}{{c|{'r' * (len(part) - 1)}}}\n{heading} \\\\ \\hline\n\\rule{{0pt}}{{1.15em}}"
        )
        yield Display([f"{top}{body}\n\\end{{array}}"])
