"""The readings of one trial: a panel for each check, a row for each sender, a dot for each case."""

import math
from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sattcp.evaluation.evaluator import Reading
from sattcp.figures import style

_MARKS = {True: ("#0173b2", "o"), False: ("#d55e00", "X")}  # by whether the bound is met


def draw(readings: Sequence[Reading], senders: Sequence[str]) -> Figure:
    checks = list(dict.fromkeys(each.check for each in readings))
    size = (1 + 2.2 * len(checks), 0.7 + 0.3 * len(senders))
    with style.applied(settings := style.ours()):
        figure = style.StyledFigure(figsize=size, layout="constrained")
        figure.style = settings
        panels = figure.subplots(1, len(checks), sharey=True, squeeze=False)[0]
        for check, ax in zip(checks, panels, strict=True):
            shown = [r for r in readings if r.check == check and math.isfinite(r.value)]
            for is_met, (color, marker) in _MARKS.items():
                own = [each for each in shown if each.is_met == is_met]
                rows = [senders.index(each.sender) for each in own]
                values = [each.value for each in own]
                ax.scatter(values, rows, s=22, c=color, marker=marker, alpha=0.6, linewidths=0)
            ax.axvline(check.bound, color="black", linewidth=0.8)
            ax.xaxis.set_major_locator(MaxNLocator(4))
            ax.xaxis.set_major_formatter(lambda value, _, check=check: check.text(value))
            ax.set_xlabel(check.name)
        panels[0].set_yticks(range(len(senders)), senders)
        panels[0].set_ylim(len(senders) - 0.5, -0.5)
    return figure
