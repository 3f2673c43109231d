"""Many cohorts in a row, with no core left idle between them."""

import threading
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait

import numpy as np
from joblib import cpu_count

from neuroac.errors import DivergenceError
from neuroac.experiments.cohort import JOBS
from neuroac.experiments.experiment import Experiment
from neuroac.experiments.litters import litter
from neuroac.experiments.progress import Tally
from neuroac.experiments.rat import Rat

Cohort = tuple[Experiment, Sequence[int]]
Outcome = dict[str, np.ndarray] | DivergenceError  # the columns of `make_result`, or why not


class _Batch:
    """One cohort, whose rats any number of threads take in turn."""

    def __init__(self, experiment: Experiment, rats: Sequence[int]) -> None:
        self.experiment, self.rats, self.shared = experiment, rats, litter(experiment)
        self.rows, self.tally = iter(range(len(rats))), Tally(len(rats), experiment.protocol.trials)
        self.diverged: dict[int, DivergenceError] = {}
        self.workers: list[Future[None]] = []

    def work(self, stopping: threading.Event) -> None:
        def check_in() -> None:
            if stopping.is_set():
                raise CancelledError

        while not self.diverged and (row := next(self.rows, None)) is not None:
            check_in()
            rat = Rat.of(self.experiment, self.rats[row], self.shared)
            try:
                self.tally.keep(row, rat.swim(between_chunks=check_in).columns())
            except DivergenceError as error:
                self.diverged[row] = error.with_traceback(None)

    def outcome(self) -> Outcome:
        while wait(self.workers, timeout=0.2).not_done:  # Windows cannot interrupt an endless wait
            pass
        for worker in self.workers:
            worker.result()
        return self.diverged[min(self.diverged)] if self.diverged else self.tally.columns


class Batches:
    """Runs cohorts, and counts their rats for a progress bar."""

    def __init__(self, jobs: int | None) -> None:
        self.jobs = cpu_count() if jobs is None else JOBS.check("jobs", jobs, int)
        self._swimming: deque[_Batch] = deque()
        self._finished = 0

    def rats_done(self) -> float:
        return self._finished + self.rats_swimming()

    def rats_swimming(self) -> float:
        """Those that are done in the cohorts that are not."""
        return sum(batch.tally.rats_done() for batch in list(self._swimming))

    def swim(self, cohorts: Iterable[Cohort]) -> Generator[Outcome]:
        """Each cohort's outcome, in order. The next are prepared while the threads swim."""
        stopping = threading.Event()
        with ThreadPoolExecutor(self.jobs) as threads:
            try:
                for experiment, rats in cohorts:
                    self._swimming.append(batch := _Batch(experiment, rats))
                    for _ in range(min(self.jobs, len(rats))):
                        batch.workers.append(threads.submit(batch.work, stopping))
                    if sum(len(x.workers) for x in list(self._swimming)[1:]) >= self.jobs:
                        yield self._oldest()
                while self._swimming:
                    yield self._oldest()
            finally:
                stopping.set()
                self._swimming.clear()

    def _oldest(self) -> Outcome:
        outcome = self._swimming[0].outcome()
        self._finished += len(self._swimming.popleft().rats)
        return outcome
