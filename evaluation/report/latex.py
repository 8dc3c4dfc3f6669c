"""The leaderboards as LaTeX tables, for a paper."""

from collections.abc import Iterator

from ...agents.agent import Json
from ...base.version import VERSION
from .formats import percent
from .section import Measure, Section

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)


def latex_tables(section: Section, boards: list[Json]) -> str:
    head = rf"% Written by Housewright {VERSION}. It needs \usepackage{{booktabs}}."
    return "\n".join([head, *(line for board in boards for line in _table(section, board)), ""])


def _table(section: Section, board: Json) -> Iterator[str]:
    measures = section.measures
    conditions = "".join(f"; {name}: {value}" for name, value in board["conditions"].items())
    yield from (r"\begin{table}", r"\centering", r"\small")
    yield rf"\caption{{{_text(f'Means over tasks, with 95% intervals{conditions}.')}}}"
    yield from (rf"\begin{{tabular}}{{lr{'r' * len(measures)}}}", r"\toprule")
    yield _row("Agent", "Scored", *(each.label + " (%)" * (not each.most) for each in measures))
    yield r"\midrule"
    for standing in board["leaderboard"]:
        estimates = (_estimate(standing[each.key], each) for each in measures)
        yield _row(standing["agent"], f"{standing['scored']}/{standing['episodes']}", *estimates)
    yield from (r"\bottomrule", r"\end{tabular}", r"\end{table}")


def _row(*cells: str) -> str:
    return " & ".join(map(_text, cells)) + r" \\"


def _text(text: str) -> str:
    return " ".join(text.split()).translate(_ESCAPES)


def _estimate(estimate: Json | None, measure: Measure) -> str:
    if not estimate:
        return "--"
    value, low, high = (
        f"{figure:.{measure.decimals}f}" if measure.most else percent(figure)
        for figure in (estimate[part] or 0 for part in ("value", "low", "high"))
    )
    return value if estimate["low"] is None else f"{value} ({low}--{high})"
