"""Result files."""

import os

import numpy as np
import pytest
import xarray as xr

import neuroac
from neuroac import files
from neuroac.errors import InputError, ReplayError
from neuroac.plots import learning_curve


@pytest.fixture(scope="module")
def result():
    return neuroac.run("dmp", rats=5, seed=2**62 + 1, params={"actor_rate": 0.3})


def test_what_a_result_holds(result):
    assert result.latency.dims == result.path_length.dims == result.found.dims == ("rat", "trial")
    assert (result.latency.units, result.path_length.units, result.found.dtype) == ("s", "m", bool)
    np.testing.assert_allclose(result.path_length, 0.3 * result.latency)
    assert (result.latency.values[~result.found] == 120).all()
    assert result.day.sel(trial=29) == 8


def test_a_file_opens_plainly_and_repeats_its_run(result, tmp_path):
    path = tmp_path / "résultat 1.nc"
    neuroac.save(result, path)
    xr.testing.assert_identical(neuroac.load(path), result)
    with xr.open_dataset(path) as plain:
        xr.testing.assert_identical(plain, result)
    xr.testing.assert_identical(neuroac.repeat(neuroac.load(path)), result)
    assert os.listdir(tmp_path) == [path.name]


def test_a_file_is_replaced_only_when_asked(result, tmp_path):
    path = tmp_path / "a.nc"
    path.write_text("precious")
    with pytest.raises(InputError, match="already exists"):
        neuroac.save(result, path)
    with pytest.raises(InputError, match=r"See .*a-2\.nc"):
        files.write_whole(path, b"late", overwrite=False)
    assert (path.read_text(), (tmp_path / "a-2.nc").read_text()) == ("precious", "late")
    neuroac.save(result, path, overwrite=True)
    assert neuroac.load(path).sizes["rat"] == 5


def test_the_curve_shows_mean_and_standard_error_over_the_papers(result):
    published, ours = learning_curve(result).containers
    assert published.get_label() == "Foster et al. (2000), Fig. 8b"
    y = ours.lines[0].get_ydata()
    paths = result.path_length.values
    np.testing.assert_allclose(y[~np.isnan(y)], paths.mean(axis=0))
    bars = [np.ptp(bar[:, 1]) / 2 for bar in ours.lines[2][0].get_segments() if len(bar)]
    np.testing.assert_allclose(bars, paths.std(axis=0, ddof=1) / np.sqrt(5))


def test_a_result_that_users_have_cut_down_or_masked(result, tmp_path):
    late, escapes = result.sel(trial=slice(21, 36)), result.where(result.found)
    whole, part = neuroac.plot({"all": result, "late": late}, "learning").axes[0].containers
    points = [{tuple(xy) for xy in x.lines[0].get_xydata() if xy[1] > 0} for x in (whole, part)]
    assert len(points[1]) == 16
    assert points[1] < points[0]

    y = neuroac.plot(escapes, "learning").axes[0].containers[1].lines[0].get_ydata()
    np.testing.assert_allclose(y[y > 0], escapes.path_length.mean("rat").dropna("trial"))
    assert neuroac.replay(escapes, 1, [9]).latency == result.latency.sel(rat=1, trial=9)
    neuroac.export(escapes, tmp_path / "escapes.csv")

    single = result.sel(rat=2, trial=22)
    assert "rat 2, trial 22" in neuroac.plot(single, "paths").axes[0].get_title()
    neuroac.plot(single, "learning")
    for broken in (
        result[["latency"]],
        result.mean("rat", keep_attrs=True),
        result.drop_attrs(),
        result.sel(rat=[]),
        xr.concat([result, result], "rat"),
        xr.concat([result, result], "group"),
    ):
        for use in (neuroac.plot, neuroac.replay, neuroac.repeat):
            with pytest.raises(InputError, match="result"):
                use(broken)


def test_neither_a_recording_nor_a_repeat_stands_in_for_another_rat(result):
    other = result.copy()
    other["latency"] = other.latency.where(other.rat != 0, 1.0)
    with pytest.raises(ReplayError, match="rat 0"):
        neuroac.plot(other, "paths")
    with pytest.raises(ReplayError, match="rat 0"):
        neuroac.repeat(other)
    xr.testing.assert_identical(neuroac.repeat(other, check=False), result)


def test_a_probe_before_any_platform_has_no_quadrant(protocol_file):
    stage = '[[stage]]\ntrials = 1\nplatform = "{}"\n'
    result = neuroac.run(protocol_file("".join(map(stage.format, ["none", "N", "none"]))), rats=2)
    assert list(result.quadrant_share.isnull().all("rat")) == [True, False, False]
    np.testing.assert_array_equal(result.platform_y[0], [np.nan, 0.5, 0.5])
    assert neuroac.replay(result, 1).sizes["trial"] == 3


def test_the_papers_curve_belongs_to_the_papers_pool():
    larger = neuroac.run("rmw", rats=2, params={"pool_diameter_m": 3})
    assert len(learning_curve(larger).containers) == 1
