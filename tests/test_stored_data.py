"""Files that a released version wrote keep opening, whole. Never write these files again."""

from pathlib import Path

import numpy as np
import pytest

import neuroac

FORMAT_1 = Path(__file__).parent / "format_1"


@pytest.mark.parametrize("neurons", ["rate", "spiking"])
def test_a_result(neurons):
    result = neuroac.load(FORMAT_1 / f"{neurons}_result.nc")
    assert (result.latency.shape, result.attrs["neurons"]) == ((2, 3), neurons)
    np.testing.assert_allclose(result.path_length, 0.3 * result.latency)
    course, close_up = neuroac.recordings(result)
    assert course.critic_w.shape[:2] == (4, 40)
    assert close_up.delta.size > 1
    assert len(neuroac.plot(result).axes) == 6


@pytest.mark.parametrize("neurons", ["rate", "spiking"])
def test_a_rat(neurons):
    rat = neuroac.Rat.load(FORMAT_1 / f"{neurons}_rat.nc")
    stored = neuroac.load(FORMAT_1 / f"{neurons}_result.nc")
    np.testing.assert_array_equal(rat.result().latency[0], stored.latency[0, :2])
    weights = neuroac.recordings(stored)[0].critic_w[2].values.ravel()
    np.testing.assert_array_equal(rat["place_to_critic.w"], weights)
    assert rat.swim().trials_done == 3
