"""The tracks of simulated rats, which a result does not keep and so must be swum again."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
import xarray as xr
from joblib import cpu_count

from neuroac.behaviour.track import Track
from neuroac.errors import InputError
from neuroac.experiments.driven_rat import is_driven
from neuroac.experiments.experiment import Experiment
from neuroac.experiments.litters import litter
from neuroac.experiments.progress import counted
from neuroac.experiments.rat import Rat
from neuroac.experiments.replay import require_replayable, require_same
from neuroac.experiments.results import require_result

WATCHED = {name: (f"pool.{name}", [0]) for name in ("x", "y", "swimming")}


class TracedRat(Rat):
    def paths(self, trials: int) -> list[np.ndarray]:
        """Swim so many trials, and return each one's places from release to its last stroke."""
        simulation, step_s = self._simulation, self.experiment.plan.stroke_s
        with simulation.probe(WATCHED, [], simulation["pool_clock.t"][0], step_s) as probe:
            self.swim(trials)
        x, y, swimming = (values[:, 0] for values in probe.samples()[1].values())
        path = x.astype(float) + 1j * y
        spans = np.flatnonzero(np.diff(swimming, prepend=False)).reshape(-1, 2)
        return [path[start : stop + 1] for start, stop in spans]


def simulated_tracks(result: xr.Dataset, progress: bool | None = None) -> Iterator[Track]:
    """Raises `ReplayError` for a rat that does not swim as the result says it did."""
    result = require_result(result)
    if is_driven(result):
        raise InputError("This rat followed a real animal's tracks. Use the files of those.")
    experiment = Experiment.from_attrs(result.attrs)
    require_replayable(experiment)
    params, plan, shared = experiment.params, experiment.plan, litter(experiment)
    rats, trials, latency = result.rat.values, result.trial.values, result.latency.values
    platforms = result.platform_x.values + 1j * result.platform_y.values

    def swim(row: int) -> list[Track]:
        rat = TracedRat.of(experiment, int(rats[row]), shared)
        assert isinstance(rat, TracedRat)
        paths, tracks = rat.paths(int(trials.max())), []
        for k in np.flatnonzero(~np.isnan(latency[row])):  # users may have masked some swims
            n = trials[k] - 1
            time = plan.stroke_s * np.arange(len(paths[n]))
            if time[-1] != latency[row, k]:
                require_same(result.isel(rat=row), rat.result().isel(rat=0))
            tracks.append(
                Track(
                    time=time,
                    position=paths[n],
                    began=0.0,
                    ended=time[-1],
                    pool_radius=params.pool_diameter_m / 2,
                    platform=None if np.isnan(platforms[row, k]) else platforms[row, k],
                    platform_radius=params.platform_diameter_m / 2,
                    probe=bool(plan.probe[n]),
                    rat=str(rats[row]),
                    day=int(plan.day[n]),
                    trial=int(trials[k]),
                )
            )
        return tracks

    rows, batch = range(len(rats)), 8 * cpu_count()  # in batches, which bound the memory
    with ThreadPoolExecutor(cpu_count()) as threads:
        swum = chain.from_iterable(threads.map(swim, rows[k : k + batch]) for k in rows[::batch])
        for tracks in counted(swum, len(rats), "Swimming again", progress):
            yield from tracks
