"""Pictures and movies of a result, for which a rat is replayed if need be."""

from neuroac.views.catalogue import VIEWS
from neuroac.views.drawing import plot
from neuroac.views.filming import movie

__all__ = ["VIEWS", "movie", "plot"]
