"""A driven rat's dopamine as a table to set beside photometry."""

import pandas as pd
import xarray as xr

from neuroac.experiments.replay import replay
from neuroac.plots import reading


def dopamine_table(result: xr.Dataset) -> pd.DataFrame:
    """A row for each step, until the rat is lifted out. `time_s` is on the tracker's clock."""
    swims = replay(result, 0, populations=["critic", "dopamine"])
    own = swims[["latency", "found"]].sel(trial=swims.in_trial.values)
    since_end = swims.trial_time.values - own.latency.values
    table = pd.DataFrame(
        {
            "file": own.file.values,
            "trial": swims.in_trial.values,
            "time_s": swims.file_time.values.round(9),
            "from_escape_s": pd.Series(since_end.round(9) + 0).where(own.found.values),
            "x_m": swims.x.values,
            "y_m": swims.y.values,
            "value": swims.value.values,
            "dopamine": swims.delta.values,
        }
    )
    if reading.is_spiking(swims):
        table["dopamine_level_hz"] = swims.dopamine_level.values
    rest_s = reading.constant(swims, "resting_s") if reading.is_spiking(swims) else 0
    return table[since_end < rest_s + 1e-6].reset_index(drop=True)
