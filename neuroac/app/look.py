"""The look that the pages share: colours, templates, and widgets and plots in that style."""

import html
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from bokeh.core.properties import value
from bokeh.core.templates import get_env
from bokeh.document import Document
from bokeh.events import DoubleTap, Tap
from bokeh.models import (
    Button,
    CustomJSTickFormatter,
    Div,
    LinearAxis,
    NoOverlap,
    Plot,
    RadioButtonGroup,
    Range1d,
    Slider,
)
from jinja2 import ChoiceLoader, FileSystemLoader

from neuroac.plots import style

FOLDER = Path(__file__).parent / "page"
INK, MUTED, FAINT = "#1B2733", "#5B6B7A", "#E3E8ED"
WATER, GLOW = style.WATER, "#FFC247"
FONT = "system-ui, sans-serif"
# Widgets live in shadow roots, which the page's own style sheet does not reach.
STYLE_SHEET = '@import url("page/widgets.css");'

_bokeh = get_env()
_templates = _bokeh.overlay(loader=ChoiceLoader([FileSystemLoader(FOLDER), _bokeh.loader]))


def dress(
    document: Document, template: str, title: str, parts: Mapping[str, Any], **variables: object
) -> None:
    """Put each part where the template embeds its name."""
    document.title, document.template = title, _templates.get_template(template)
    document.template_variables.update(variables, page=template)
    for name, part in parts.items():
        part.name = name
        document.add_root(part)


def styled(*classes: str) -> dict[str, Any]:
    filling = {"sizing_mode": "stretch_width", "margin": 0}
    return {"stylesheets": [STYLE_SHEET], "css_classes": list(classes), **filling}


def text(content: str = "", *classes: str) -> Div:
    """Shown as it is, never as HTML."""
    return Div(text=content, render_as_text=True, disable_math=True, **styled(*classes))


def markup(content: str = "", *classes: str) -> Div:
    return Div(text=content, disable_math=True, **styled(*classes))


def link(address: str, name: str) -> str:
    return f'<a href="{html.escape(address)}" download>{html.escape(name)}</a>'


def button(label: str, pressed: Callable[[], None], *classes: str) -> Button:
    widget = Button(label=label, **styled(*classes))
    widget.on_click(pressed)
    return widget


def choice(labels: list[str], chosen: Callable[[int], None], *classes: str) -> RadioButtonGroup:
    widget = RadioButtonGroup(labels=labels, active=0, **styled(*classes))
    widget.on_change(
        "active", lambda attr, old, new: chosen(new) if new in range(len(labels)) else None
    )
    return widget


def slider(title: str, moved: Callable[[Any], None], *classes: str, **span: Any) -> Slider:
    """`moved` gets what the browser sent, which need not be on the slider's scale."""
    plain = CustomJSTickFormatter(code="return String(Number(tick.toPrecision(6)))")
    widget = Slider(title=title, **{"format": plain, **span}, **styled(*classes))
    widget.on_change("value", lambda attr, old, new: moved(new))
    return widget


def plot(x: tuple[float, float], y: tuple[float, float], **options: Any) -> Plot:
    """Bare, with fixed ranges, and filling its place on the page."""
    return Plot(
        x_range=Range1d(*x),
        y_range=Range1d(*y),
        sizing_mode="stretch_both",
        stylesheets=[STYLE_SHEET],
        toolbar_location=None,
        outline_line_color=None,
        **{"min_border": 0, **options},
    )


def on_click(plot: Plot, clicked: Callable[[float, float], None]) -> None:
    for kind in (Tap, DoubleTap):  # a quick second click is the latter, wherever it falls
        plot.on_event(kind, lambda event: clicked(event.x, event.y))


def name_ticks(axis: LinearAxis, labels: dict[float, str]) -> None:
    """The axis must have been made with a list of ticks. A new ticker would be slow to add."""
    axis.ticker.ticks, axis.major_label_overrides = sorted(labels), labels


def font(pixels: int) -> dict[str, Any]:
    return {"text_font": value(FONT), "text_font_size": f"{pixels}px"}


def axis(**options: Any) -> LinearAxis:
    return LinearAxis(**_AXIS | {"major_label_policy": NoOverlap()} | options)


_AXIS = {
    "axis_line_color": None,
    "minor_tick_line_color": None,
    "major_tick_line_color": None,
    "major_label_standoff": 0,
    "major_label_text_color": MUTED,
    "major_label_text_font": FONT,
}
