"""The laboratory in the browser. It needs the `app` extra."""

from importlib.util import find_spec

from neuroac.errors import missing_extra

if not find_spec("bokeh"):
    raise missing_extra("The laboratory in the browser", "app")
