"""Saving a trained rat, and taking it further."""

import subprocess
import sys

import numpy as np
import pytest
import xarray as xr

import neuroac
from neuroac.errors import InputError

FIRST = '[[stage]]\ndays = 2\ntrials = 3\nplatform = "NW"\n'
SECOND = '[[stage]]\ndays = 2\ntrials = 3\nplatform = ["SE", "S"]\n'
BRIEF = {"timeout_s": 20, "platform_diameter_m": 0.4}


@pytest.mark.parametrize("neurons", ["rate", "spiking"])
def test_a_protocol_split_in_two_equals_the_unbroken_one(neurons, protocol_file, tmp_path):
    options = {"neurons": neurons, "params": BRIEF, "number": 3, "lesions": {"place": 0.3}}
    whole = neuroac.Rat(protocol_file(FIRST + SECOND), **options).swim()
    neuroac.Rat(protocol_file(FIRST), **options).swim().save(tmp_path / "rat.nc")
    continued = neuroac.Rat.load(tmp_path / "rat.nc").continued(protocol_file(SECOND)).swim()
    np.testing.assert_array_equal(continued.result().latency, whole.result().latency[:, 6:])
    np.testing.assert_array_equal(continued["place_to_critic.w"], whole["place_to_critic.w"])
    neuroac.save(continued.result(), tmp_path / "result.nc")
    result = neuroac.load(tmp_path / "result.nc")
    xr.testing.assert_identical(neuroac.repeat(result), result)
    assert neuroac.replay(result, 3, [2]).released > 20


def test_a_rat_saved_in_mid_swim_goes_on_in_another_process(tmp_path):
    neuroac.Rat("dmp", number=2).swim(9).swim(seconds=0.7).save(tmp_path / "rat.nc")
    script = "import neuroac as n; n.save(n.Rat.load('rat.nc').swim().result(), 'result.nc')"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    unbroken = neuroac.run("dmp", rats=3).sel(rat=[2])
    xr.testing.assert_identical(neuroac.load(tmp_path / "result.nc"), unbroken)
    with pytest.raises(InputError, match=r"holds a rat.*Rat\.load"):
        neuroac.load(tmp_path / "rat.nc")


def test_sham_and_lesion_branch_from_one_animal(protocol_file):
    cohort = neuroac.run("rmw", rats=2)
    trained = neuroac.rat_from(cohort, 1, trials=28)
    sham, lesioned = trained.lesioned(dopamine=0).swim(), trained.lesioned(dopamine=1).swim()
    xr.testing.assert_identical(sham.result(), cohort.sel(rat=[1]))
    np.testing.assert_array_equal(lesioned["place_to_critic.w"], trained["place_to_critic.w"])
    xr.testing.assert_identical(neuroac.repeat(lesioned.result()), lesioned.result())

    probe = protocol_file('[[stage]]\ntrials = 1\nplatform = "none"')
    for rat in (trained.lesioned(dopamine=1), lesioned):  # a lesion stays, however new it is
        assert rat.continued(probe).swim()["pool.dopamine_lost"] == 1
    assert trained.continued(probe).swim().result().platform_x == pytest.approx(-0.35)


def test_what_a_trained_rat_cannot_do():
    rat = neuroac.Rat("rmw").swim(1)
    with pytest.raises(InputError, match="built for 493"):
        rat.continued("dmp", {"place_cells": 100})
    with pytest.raises(InputError, match="only between trials"):
        rat.swim(seconds=0.5).continued("dmp")
