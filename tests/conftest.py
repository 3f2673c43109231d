import gc
import os
import tempfile

import brian2 as b2
import matplotlib
import pytest
from hypothesis import HealthCheck, settings

# Tests neither read nor fill the user's own kernel cache. Workers and subprocesses inherit this.
if "NEUROAC_CACHE" not in os.environ:
    _cache = tempfile.TemporaryDirectory(prefix="neuroac-tests-")
    os.environ["NEUROAC_CACHE"] = _cache.name

matplotlib.use("Agg")
b2.prefs.codegen.target = "numpy"
b2.BrianLogger.log_level_error()
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def protocol_file(tmp_path):
    def write(text, name="protocol.toml"):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture(autouse=True, scope="module")
def _spare_the_collector():
    """The libraries and kernels are millions of lasting objects, which it would search often."""
    gc.set_threshold(200_000)
    gc.collect()
    gc.freeze()
