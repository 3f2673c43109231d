"""Fit parameters to a laboratory's latencies, and find out how well that predicts."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any

import numpy as np
import xarray as xr

from neuroac.circuit.parts import Parts
from neuroac.errors import DivergenceError, InputError, NeuroacError
from neuroac.experiments.experiment import RATS, Experiment, LesionsLike, ProtocolLike
from neuroac.experiments.grid import experiment_at
from neuroac.experiments.progress import progress_bar
from neuroac.experiments.results import provenance
from neuroac.params import Range
from neuroac.studies.batches import Batches
from neuroac.studies.observed import Latencies, Observed, Where, observe
from neuroac.studies.scales import Scale
from neuroac.studies.search import Search, Tried

ROUNDS, BUDGET_EACH = 10, 4000  # ours
UNDETERMINED = 0.5  # ours: a parameter is so if the data leave this share of its bounds' spread
BUDGET, FOLDS, FREE = Range(100, 10**7), Range(0, 20), Range(1, 20)
ERRORS, SECONDS = ("error", "held_out_error", "start_error"), {"units": "s"}
Study = tuple[Experiment, Observed]


def fit(
    data: Latencies | Sequence[tuple[ProtocolLike, Latencies]],
    protocol: ProtocolLike | None = None,
    *,
    free: Sequence[str] | Mapping[str, Sequence[object] | None],
    where: Where = None,
    model: str = "combined",
    neurons: str = "rate",
    preset: str | None = None,
    params: Mapping[str, object] | None = None,
    parts: Parts | None = None,
    lesions: LesionsLike = None,
    rats: int = 500,
    budget: int | None = None,
    folds: int = 4,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool | None = None,
) -> xr.Dataset:
    """Find the values of the `free` parameters whose mean latencies are nearest to the data's.

    data: a table or its path, a result, or the mean of each trial. Or, with no `protocol`, a list
        of (protocol, data) pairs, all of which are fitted with one set of values.
    free: names, or names with (low, high) bounds. Each starts at its value in `params`, or else
        at the preset's or the default.
    where: the rows of a table to use, such as {"group": "control"}.
    rats: fresh rats on which each error is measured: those of `neuroac.run` with this `seed`.
    budget: rats that the search may simulate for each protocol; by default 4,000 a parameter.
    folds: how many parts of the trials are held out in turn; 0 for no cross-validation.

    The other arguments are as for `run`. The result has `value` over `parameter`, the curves over
    `point`, and the errors `error`, `held_out_error` and `start_error` in seconds.
    """
    studies = []
    for each, latencies in _pairs(data, protocol):
        experiment = Experiment.of(
            each, model, params, seed, neurons=neurons, parts=parts, lesions=lesions, preset=preset
        )
        studies.append((experiment, observe(latencies, experiment, where)))
    free = [free] if isinstance(free, str) else free
    bounds = free if isinstance(free, Mapping) else dict.fromkeys(free)
    FREE.check("The number of free parameters", len(bounds), int)
    scales = [Scale(name, studies[0][0].params, given) for name, given in bounds.items()]
    budget = BUDGET.check("budget", BUDGET_EACH * len(scales) if budget is None else budget, int)
    rats = len(max(studies, key=lambda x: x[0].protocol.trials)[0].rat_numbers(rats))
    fitting = _Fitting(studies, scales, Batches(jobs), FOLDS.check("folds", folds, int))

    # As many points as a quadratic needs, but with enough rats at each to be worth setting up.
    points = max(len(fitting.searches) + 1, min(5 * (len(scales) + 2), budget // (10 * ROUNDS)))
    each_point = max(2, budget // (ROUNDS * points))
    total = len(studies) * (ROUNDS * points * each_point + rats * (len(fitting.searches) + 1))
    with progress_bar(total, fitting.batches.rats_done, progress):
        fitting.search(points, each_point, np.random.default_rng(seed))
        return fitting.report(rats).assign_attrs(budget=budget, rats=rats)


def _pairs(data: Any, protocol: ProtocolLike | None) -> list[tuple[ProtocolLike, Latencies]]:
    if protocol is not None:
        return [(protocol, data)]
    listed = isinstance(data, list | tuple) and data
    if not listed or not all(isinstance(x, list | tuple) and len(x) == 2 for x in data):
        raise InputError("Name the data's protocol, or give a list of (protocol, data) pairs.")
    return list(data)


class _Fitting:
    """One search sees all the data, and one more for each fold sees all but that fold."""

    def __init__(
        self, studies: list[Study], scales: list[Scale], batches: Batches, folds: int
    ) -> None:
        self.studies, self.scales, self.batches, self.tried = studies, scales, batches, Tried()
        self.points = xr.concat([_points(n, *x) for n, x in enumerate(studies)], "point")
        observed, self.failure = self.points.observed.values, ""
        if folds == 1:
            raise InputError("folds cannot be 1. Use 2 or more, or 0 for no cross-validation.")
        folds = min(folds, len(observed))
        if len(observed) - (folds and -(-len(observed) // folds)) < len(scales):
            raise InputError(
                f"The data's {len(observed)} means are too few to fit {len(scales)} parameters"
                f"{' and to hold some out' if folds else ''}. Free fewer parameters."
            )
        # Dealt so that each fold gets early and late days, and first and later trials of a day.
        order = np.lexsort([self.points[x] for x in ("day", "trial_of_day", "study")])
        self.fold = np.argsort(order) % folds if folds else np.full(len(observed), -1)
        targets = [observed, *(np.where(self.fold == k, np.nan, observed) for k in range(folds))]
        self.searches = [Search(x, np.array([x.limits for x in scales])) for x in targets]

    def values(self, position: np.ndarray) -> dict[str, float]:
        return {scale.name: scale.value(x) for scale, x in zip(self.scales, position, strict=True)}

    def search(self, points: int, rats: int, rng: np.random.Generator) -> None:
        # Each point gets rats of its own, whose luck the regression averages out. They are
        # numbered beyond any that a run can have.
        cohorts = (range(n, n + rats) for n in itertools.count(int(RATS.high), rats))
        shares = np.bincount(np.arange(points) % (len(self.searches) + 1) % len(self.searches))
        for done in np.arange(1, ROUNDS + 1) / ROUNDS:
            asked = [x.propose(n, rng) for x, n in zip(self.searches, shares, strict=True)]
            positions = list(np.concatenate(asked))
            for latency in self._simulate(positions, cohorts):
                mean = latency.mean(axis=0)
                bias = latency.var(axis=0, ddof=1) / (2 * rats * mean**2)  # of a mean's logarithm
                self.tried.curves.append(np.log(mean) + bias)
            self.tried.points += positions
            if np.isnan(self.tried.curves).all():
                raise self._nothing_works()
            for search in self.searches:
                search.move(self.tried, done)

    def report(self, rats: int) -> xr.Dataset:
        ends = [self._end_of(search, rats) for search in self.searches]
        (best, fitted), observed = ends[0], self.points.observed.values
        held_out = np.full(len(observed), np.nan)
        for k, (_, curve) in enumerate(ends[1:]):
            held_out[self.fold == k] = curve[self.fold == k]
        curves = {"fitted": fitted, "held_out": held_out, "unfitted": self._curve(0 * best, rats)}
        errors = {
            name: np.sqrt(((curve - observed) ** 2).mean())
            for name, curve in zip(ERRORS, curves.values(), strict=True)
        }
        of_folds = np.reshape([position for position, _ in ends[1:]], (-1, len(best)))
        experiments = self._experiments(best)
        studies = [
            {"data": seen.name, "rats": seen.rats, "experiment": experiment.to_attrs()}
            for experiment, (_, seen) in zip(experiments, self.studies, strict=True)
        ]
        return (
            self.points.assign({name: ("point", x, SECONDS) for name, x in curves.items()})
            .assign({name: ((), x, SECONDS) for name, x in errors.items()})
            .merge(self._parameters(best, of_folds, errors["error"]))
            .assign_coords(in_fold=("point", self.fold))
            .assign_attrs(
                provenance(experiments[0], "fit"),
                studies=json.dumps(studies),
                points_tried=len(self.tried.points),
                points_failed=int(np.isnan(self.tried.curves).any(axis=1).sum()),
            )
        )

    def _parameters(self, best: np.ndarray, of_folds: np.ndarray, error: float) -> xr.Dataset:
        search, points, names = self.searches[0], len(self.fold), list(self.values(best))
        unbiased = error * np.sqrt(points / max(1, points - len(best)))
        covariance = search.covariance(self.tried, best, unbiased + 1e-6)
        spread = np.sqrt(np.diag(covariance))
        # That sees only the best point's surroundings. The folds see further along a bent valley.
        jackknife = (len(of_folds) - 1) * of_folds.var(axis=0) if len(of_folds) else 0
        doubt = 2 * np.sqrt(spread**2 + jackknife)
        doubt[spread > UNDETERMINED * search.vaguest] = np.inf
        places = {"value": best, "start": 0 * best}
        places |= {"likely_low": best - doubt, "likely_high": best + doubt}
        places["low"], places["high"] = np.array([x.limits for x in self.scales]).T

        def listed(position: np.ndarray) -> np.ndarray:
            return np.array(list(self.values(position).values()), float)

        by_fold = np.reshape([listed(x) for x in of_folds], of_folds.shape)
        return xr.Dataset(
            {
                **{name: ("parameter", listed(x)) for name, x in places.items()},
                "fold_value": (("fold", "parameter"), by_fold),
                "correlation": (("parameter", "other"), covariance / np.outer(spread, spread)),
            },
            coords={"parameter": names, "other": names},
        )

    def _end_of(self, search: Search, rats: int) -> tuple[np.ndarray, np.ndarray]:
        """Its last point at which none of a whole cohort diverges, and their curve."""
        for position in reversed(search.path):
            if np.isfinite(curve := self._curve(position, rats)).all():
                return position, curve
        raise self._nothing_works()

    def _curve(self, position: np.ndarray, rats: int) -> np.ndarray:
        return self._simulate([position], iter([range(rats)]))[0].mean(axis=0)

    def _experiments(self, position: np.ndarray) -> list[Experiment]:
        return [experiment_at(self.values(position), x) for x, _ in self.studies]

    def _simulate(self, positions: list[np.ndarray], cohorts: Iterator[range]) -> list[np.ndarray]:
        """Latencies over (rat, point) at each position: NaN if it is impossible or diverges."""
        latencies, possible = [], []
        for position, rats in zip(positions, cohorts, strict=False):
            latencies.append(np.full((len(rats), self.points.sizes["point"]), np.nan))
            try:
                possible += [
                    (latencies[-1], n, x, rats) for n, x in enumerate(self._experiments(position))
                ]
            except InputError as error:
                self.failure = str(error)
        with closing(self.batches.swim(x[2:] for x in possible)) as outcomes:
            for (latency, n, experiment, _), outcome in zip(possible, outcomes, strict=True):
                if isinstance(outcome, DivergenceError):
                    self.failure = str(outcome)
                    continue
                seconds = outcome["strokes_taken"] * experiment.plan.stroke_s
                latency[:, self.points.study.values == n] = self.studies[n][1].of(seconds)
        return [x if np.isfinite(x).all() else np.nan * x for x in latencies]

    def _nothing_works(self) -> NeuroacError:
        return InputError(f"The fit found no values that work. Start elsewhere. {self.failure}")


def _points(study: int, experiment: Experiment, observed: Observed) -> xr.Dataset:
    """A day's mean is filed under its first trial."""
    first, plan = np.array([trials[0] for trials in observed.trials]), experiment.plan
    return xr.Dataset(
        {
            "observed": ("point", observed.mean, SECONDS),
            "observed_error": ("point", observed.error, SECONDS),
        },
        coords={
            "study": ("point", np.full(len(first), study)),
            "trial": ("point", first + 1),
            "trials": ("point", [len(trials) for trials in observed.trials]),
            "day": ("point", plan.day[first]),
            "trial_of_day": ("point", plan.trial_of_day[first]),
        },
    )
