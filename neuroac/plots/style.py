"""The look that all figures share."""

import io

from matplotlib.figure import Figure

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN = "#0072B2", "#D55E00", "#009E73"
GREY = "#A0A0A0"
SIZE, TEXT_SIZE = (10, 5.2), 13


def new_figure(size: tuple[float, float] = SIZE) -> Figure:
    """A figure that needs no display, and that pyplot does not hold on to."""
    return Figure(figsize=size, layout="constrained")


def png(figure: Figure) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130)
    return image.getvalue()
