"""Results as labelled xarray data, and as netCDF files."""

import json
import os
import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np
import xarray as xr

from neuroac import __version__
from neuroac.errors import InputError
from neuroac.experiments.experiment import Experiment
from neuroac.files import check_writable, write_whole

FORMAT_VERSION = 1
PLACES = ("platform_x", "platform_y", "release_x", "release_y")
COLUMNS = (
    "strokes_taken",
    "strokes_in_quadrant",
    "found",
    *PLACES,
)  # of the pool's table of trials


def make_result(
    experiment: Experiment, rats: Sequence[int], columns: Mapping[str, np.ndarray]
) -> xr.Dataset:
    """Label the `COLUMNS`, each over (rat, trial)."""
    plan, strokes = experiment.plan, columns["strokes_taken"]
    done = slice(strokes.shape[1])
    latency = strokes * plan.stroke_s
    share = columns["strokes_in_quadrant"] / strokes

    def measure(values: np.ndarray, meaning: str, **units: str) -> tuple[object, ...]:
        return ("rat", "trial"), values, {"long_name": meaning, **units}

    return xr.Dataset(
        {
            "latency": measure(latency, "escape latency", units="s"),
            "path_length": measure(
                latency * experiment.params.metres_per_second, "path length", units="m"
            ),
            "found": measure(columns["found"] > 0, "reached the platform in time"),
            "quadrant_share": measure(share, "share of time in the platform's quadrant", units="1"),
            **{
                name: measure(columns[name].astype(float), name.replace("_", " "), units="m")
                for name in PLACES
            },
        },
        coords={
            "rat": np.asarray(rats),
            "trial": np.arange(1, strokes.shape[1] + 1),
            "day": ("trial", plan.day[done]),
            "trial_of_day": ("trial", plan.trial_of_day[done]),
            "probe": ("trial", plan.probe[done]),
        },
        attrs=_provenance(experiment),
    )


def _provenance(experiment: Experiment) -> dict[str, object]:
    versions = {name: version(name) for name in ("brian2", "numba", "numpy")}
    versions |= {"neuroac": __version__, "python": platform.python_version()}
    return {
        "neuroac_format": FORMAT_VERSION,
        **experiment.to_attrs(),
        "versions": json.dumps(versions),
        "machine": f"{platform.system()} {platform.machine()}",
    }


def save(result: xr.Dataset, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Write a netCDF file, whole or not at all."""
    path = Path(path).expanduser()
    check_writable(path, overwrite)
    write_whole(path, netcdf(result), overwrite)


def netcdf(result: xr.Dataset) -> memoryview:
    packed = {name: {"zlib": True, "complevel": 1} for name in result.data_vars}
    return result.to_netcdf(engine="h5netcdf", encoding=packed)


def load(path: str | os.PathLike[str]) -> xr.Dataset:
    """Read a result into memory."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        result = xr.load_dataset(path, engine="h5netcdf")
    except (OSError, ValueError, KeyError, RuntimeError) as error:
        raise InputError(f"{path} is damaged, or is not a netCDF file: {error}") from None
    if "neuroac_format" not in result.attrs:
        raise InputError(f"{path} is not a neuroac result. Open it with xarray.open_dataset.")
    if result.attrs["neuroac_format"] > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer neuroac. Upgrade to read it.")
    return result
