"""Rats are functions of the seed and their number, on any number of threads."""

import os
import subprocess
import sys

import brian2 as b2
import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import neuroac
from neuroac.engine.cache import load_kernel
from neuroac.errors import DivergenceError, InputError

SHORT = """
[[stage]]
trials = 4
platform = "NE"
timeout_s = 30
"""


def test_rat_k_is_the_same_in_any_cohort():
    few, many = (
        neuroac.run("dmp", rats=3, seed=5, jobs=1),
        neuroac.run("dmp", rats=9, seed=5, jobs=4),
    )
    xr.testing.assert_identical(few, many.isel(rat=range(3)))
    xr.testing.assert_identical(
        neuroac.Rat("dmp", seed=5, number=7).swim().result(), many.sel(rat=[7])
    )
    other = neuroac.run("dmp", rats=9, seed=6)
    assert len(np.unique(np.vstack([many.latency, other.latency]), axis=0)) == 18


@settings(max_examples=20)
@given(st.lists(st.integers(0, 9) | st.floats(0, 300), max_size=6))
def test_pauses_change_nothing(pauses):
    whole, paused = neuroac.Rat("dmp").swim(), neuroac.Rat("dmp")
    for pause in pauses:
        paused = paused.swim(pause) if isinstance(pause, int) else paused.swim(seconds=pause)
        paused = paused.copy()
    xr.testing.assert_identical(paused.swim().result(), whole.result())
    np.testing.assert_array_equal(paused["place_to_actions.w"], whole["place_to_actions.w"])


def test_a_copy_is_a_rat_of_its_own():
    rat = neuroac.Rat("rmw")
    assert rat.result().sizes["trial"] == 0
    twin = rat.swim(10).copy()
    twin["place_to_critic.w"] = 0
    assert (rat.trials_done, twin.swim(3).trials_done) == (10, 13)
    assert rat["place_to_critic.w"].any()
    with pytest.raises(InputError, match=r"Did you mean 'place\.rate'"):
        rat["place.rates"]


def test_a_changed_parameter_or_protocol_compiles_nothing(protocol_file):
    neuroac.run("dmp", rats=1)
    compiled = load_kernel.cache_info().misses
    defaults = vars(neuroac.Params())
    changed = {name: type(x)(0.9 * x) for name, x in defaults.items()}
    neuroac.run("random", rats=1, params=changed)
    one_trial = protocol_file('pool_diameter_m = 3\n[[stage]]\ntrials = 1\nplatform = "none"')
    neuroac.run(one_trial, rats=1, params={"critic_rate": 0, "discount": 1, "place_cells": 64})
    assert load_kernel.cache_info().misses == compiled


def test_every_process_writes_the_same_kernel():
    script = (
        "import hashlib, neuroac, numpy; from neuroac.engine import capture, source;"
        "network = capture.Capture(neuroac.build(), {}).description;"
        "text = source.write_source(network, numpy.dtype('float32')).text;"
        "print(hashlib.sha256(text.encode()).hexdigest())"
    )
    digests = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(digests) == 1


@pytest.mark.parametrize("rate", ["critic_rate", "coordinate_rate"])
def test_divergence_is_an_error(rate):
    with pytest.raises(DivergenceError, match=f"Lower {rate}, now 5"):
        neuroac.run("rmw", rats=4, params={rate: 5})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rats": 0}, "rats cannot be 0"),
        ({"rats": 10**9}, "1 to 1,000,000"),
        ({"rats": 2.5}, "whole number"),
        ({"jobs": 0}, "jobs cannot be 0"),
        ({"seed": -1}, "seed cannot be -1"),
        ({"model": "actor_critic"}, "Did you mean 'actor-critic'"),
        ({"engine": "c++"}, "Choose from: fused, numpy, cython, cpp"),
        ({"params": {"gama": 1}}, "Unknown parameter 'gama'"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        neuroac.run("dmp", **arguments)


@pytest.mark.parametrize("engine", ["numpy", "cpp"])
def test_stock_brian2_runs_the_same_network(engine, protocol_file):
    device, noise = b2.get_device(), np.random.get_state()[1].copy()
    protocol = protocol_file("platform_diameter_m = 0.4\n" + SHORT)
    result = neuroac.run(protocol, rats=3, engine=engine)
    fused = neuroac.run(protocol, rats=3)
    xr.testing.assert_allclose(result.release_x, fused.release_x)
    assert result.found.any()
    assert ((result.latency > 0) & (result.latency <= 30)).all()
    assert (result.latency.where(~result.found, 30) == 30).all()
    assert len(np.unique(result.latency, axis=0)) == 3
    if engine == "numpy":  # cpp would compile it all again
        xr.testing.assert_identical(neuroac.repeat(result.sel(rat=[2])), result.sel(rat=[2]))
    assert b2.get_device() is device
    assert (np.random.get_state()[1] == noise).all()
