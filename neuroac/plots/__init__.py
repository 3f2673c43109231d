"""Figures of results. Each function draws on the axes that it is given, and returns them."""

from neuroac.plots.learning import learning_curve

__all__ = ["learning_curve"]
