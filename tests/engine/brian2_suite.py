"""Run Brian2's own installed tests with the engine in place of `Network.run`, and count them.

    python tests/engine/brian2_suite.py [pytest's options, such as -k delay]

Most tests compile a kernel, so this takes too long for CI. It fails if any test disagrees.
"""

import gc
import sys
from collections import defaultdict
from pathlib import Path

import brian2 as b2
import pytest

from neuroac import engine

# Tests that fail for a reason other than what the network computes.
CANNOT_APPLY = {
    "test_ufunc_at_vectorisation": "It expects a log message from Brian2's NumPy code generator.",
    "test_conditional_gc_collect": "It counts how often `Network.run` collects garbage.",
}


class Tally:
    """A pytest plugin that sorts the tests by what the engine did in them."""

    def __init__(self):
        self.tests = defaultdict(lambda: defaultdict(list))

    def pytest_configure(self, config):
        """What `brian2.test` would set, for Brian2's conftest.py to read."""
        config.brian_prefs = {"codegen.target": "numpy"}
        config.device, config.device_options = "runtime", {}
        config.fail_for_not_implemented = True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item):
        gc.collect()
        gc.freeze()  # Brian2 collects garbage after each run, and would go through every kernel
        self.runs, self.refusal = 0, None
        with engine.replacing_brian2(), pytest.MonkeyPatch.context() as patch:
            replacement = b2.Network.run

            def watched(*arguments, level=0, **options):
                self.runs += 1
                try:
                    replacement(*arguments, level=level + 1, **options)
                except engine.UnsupportedError as error:
                    self.refusal = error.feature.partition(" (")[0]
                    raise

            patch.setattr(b2.Network, "run", watched)
            return (yield)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or (report.when == "setup" and not report.passed):
            name = report.nodeid.rpartition("/")[2]
            verdict, reason = self.judge(report, name.rpartition("::")[2].partition("[")[0])
            self.tests[verdict][reason].append(name)
            if verdict == "Disagrees":
                print(f"\nDISAGREES {name}\n{report.longreprtext}", flush=True)

    def judge(self, report, function):
        if report.when == "call" and self.refusal:  # even if the test expected an error
            return "Refused by name", self.refusal
        if report.skipped:
            return "Does not apply", report.longrepr[2]
        if report.when == "call" and not self.runs and report.passed:
            return "Runs no network", ""
        if report.passed:
            return "Agrees", ""
        if function in CANNOT_APPLY:
            return "Does not apply", CANNOT_APPLY[function]
        return "Disagrees", ""

    def show(self):
        print(f"\nBrian2 {b2.__version__}")
        for verdict in (
            "Runs no network",
            "Agrees",
            "Refused by name",
            "Does not apply",
            "Disagrees",
        ):
            reasons = self.tests[verdict]
            print(f"{verdict}: {sum(map(len, reasons.values()))}")
            if verdict not in ("Runs no network", "Agrees"):
                for reason, names in sorted(reasons.items(), key=lambda x: -len(x[1])):
                    print(f"  {len(names):3} {reason}", *names, sep="\n        ")


if __name__ == "__main__":
    folder, tally = Path(b2.__file__).parent, Tally()
    b2.BrianLogger.log_level_warn()
    options = [
        "--no-summary",
        "-c",
        folder / "tests/pytest.ini",
        "--confcutdir",
        folder,
        "-p",
        "no:cacheprovider",
    ]
    # Tests marked standalone_only choose a device that writes C++, and never reach `Network.run`.
    selection = ["-m", "not standalone_only", folder / "tests"]
    status = pytest.main([*map(str, options + selection), *sys.argv[1:]], plugins=[tally])
    tally.show()
    finished = status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    sys.exit(bool(tally.tests["Disagrees"]) or not finished)
