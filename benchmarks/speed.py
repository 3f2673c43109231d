"""How fast the water maze runs. Run it on an idle Linux or macOS machine with a C++ compiler."""

import argparse
import statistics

import brian2 as b2
from timing import hand_written, interleave, ratio, row, timed

import neuroac
from neuroac.experiments import stock
from neuroac.experiments.experiment import Experiment


def fused(model, rats, jobs=1, **options):
    """Seconds of swimming per second, through the function that users call."""
    seconds, result = timed(
        neuroac.run, "dmp", model=model, rats=rats, jobs=jobs, progress=False, **options
    )
    return float(result.latency.sum()) / seconds


def one_core(model, rounds, loop, rats, neurons="rate"):
    """`loop` runs a hand-written loop, and returns its seconds of swimming per second."""
    fused(model, 1, neurons=neurons)  # built now, before Brian2's device is switched
    on_cpp = Experiment.of("dmp", model, engine="cpp", precision="float32", neurons=neurons)
    with stock.prepared(on_cpp) as (network, swim):

        def cpp():
            swim(0, None)
            swum = network["trials"].strokes_taken[:].sum() * on_cpp.plan.stroke_s
            return swum / b2.get_device()._last_run_time  # the run alone: no start-up, no files

        contenders = {"fused": lambda: fused(model, rats, neurons=neurons), "cpp_standalone": cpp}
        speeds = interleave(contenders | ({"hand-written": loop} if loop else {}), rounds, model)
    for name, values in speeds.items():
        speed = statistics.median(values)
        steps = speed / on_cpp.params.step_s
        row(f"{model}, one core, {name}", f"{steps:,.0f} steps/s, {speed:,.0f} times real time")
    for name in list(speeds)[1:]:
        row(f"{model}, fused against {name}", ratio(speeds["fused"], speeds[name]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--loops", help="a folder with a hand-written rate_loop.py to race")
    arguments = parser.parse_args()
    loop = hand_written(arguments.loops, "rate_loop")
    for model in ("actor-critic", "combined"):
        race = loop and (lambda model=model: loop.simulate("dmp", model == "combined", 200)[1] / 10)
        one_core(model, arguments.rounds, race, rats=200)
