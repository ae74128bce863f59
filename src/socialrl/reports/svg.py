"""Matplotlib charts as inline SVG, so that pages print well and need no script."""

import io
import re
import threading
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
else:
    Axes = Any  # matplotlib is slow to import, and charts need this name only for annotations

INK, MUTED, RULE = "#1f2933", "#5f6b76", "#dfe3e6"
SERIES = ("#2a6f97", "#b85c1e", "#3b7d5a", "#8654a0", "#a83f5b", "#7d6b1f", "#1d7f86", "#56616c")
"""These colours are in the order of the stylesheet's `.series-N`."""

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text, in the page's own font
    "text.parse_math": False,  # "$5 to $9" is not a formula
    "font.size": 8.5,
    "text.color": INK,
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}
_STYLE_IN_USE = threading.Lock()  # matplotlib's settings are global


def series_colour(index: int) -> str:
    return SERIES[index % len(SERIES)]


def chart_svg(
    description: str, draw: Callable[[Axes], None], *, width: float = 4.4, height: float = 2.6
) -> Markup:
    """Render what `draw` plots. Sizes are in inches; the default width is legible on a phone.

    `description` is what a screen reader says.
    """
    from matplotlib import style
    from matplotlib.figure import Figure

    drawing = io.StringIO()
    settings = _STYLE | {"svg.hashsalt": description}  # the same chart gives the same bytes
    with _STYLE_IN_USE, style.context(settings, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has its own fonts
        figure = Figure(figsize=(width, height), layout="constrained")
        draw(figure.subplots())
        unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(drawing, format="svg", transparent=True, metadata=unsigned)
    return _inline(drawing.getvalue(), description, f"0 0 {width * 72:g} {height * 72:g}")


def _inline(document: str, description: str, view_box: str) -> Markup:
    """Strip the fixed sizes, group ids and styles, which would clash with the page."""
    body = document[document.index(">", document.index("<svg")) + 1 :]
    body = re.sub(r"<style.*?</style>", "", body, count=1, flags=re.DOTALL)
    body = re.sub(r'<g id="[^"]*"', "<g", body)
    opening = Markup('<svg class="chart" role="img" aria-label="{}" viewBox="{}">')
    return opening.format(description, view_box) + Markup(body)
