"""The value and dopamine that the circuit predicts for the twelve trials of one real rat.

The tracks are those of rat 87 in import/original_data_1/set1/ of
github.com/RodentDataAnalytics/mwm-ml-gen (GPL-3), and are not part of this project.
"""

import argparse
import sys
from pathlib import Path

import neuroac
from neuroac import files, plots
from neuroac.errors import NeuroacError
from neuroac.exports.dopamine import dopamine_table
from neuroac.plots import style

# The platform is where the tracker's own labels put it, in the files' distorted coordinates.
ARENA = neuroac.Arena(pool=(100, 100, 100), platform=(46.2, 113.6, 7.3), unit="cm")
CREDIT = (
    "Tracks: Carmen Sandi's laboratory, EPFL; Gehring et al. (2015) Sci Rep 5:14562 and "
    "Vouros et al. (2018) Sci Rep 8:15089; github.com/RodentDataAnalytics/mwm-ml-gen, GPL-3"
)


def draw(folder, neurons):
    result = neuroac.drive(folder, ARENA, neurons=neurons)
    table = dopamine_table(result)
    # The spiking circuit's error is a rate, spread over the rest that follows the escape.
    step = neuroac.SpikingParams().stroke_s if neurons == "spiking" else 1
    errors = step * table[table.from_escape_s >= 0].groupby("trial").dopamine.sum()
    print("Error at each escape:", *(f"{error:.2f}" for error in errors))
    figure = plots.driven_sheet(neuroac.recordings(result)[0])
    figure.supxlabel(CREDIT, fontsize=style.TEXT_SIZE - 1, color="0.3")
    return figure


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of the rat's twelve EthoVision files")
    parser.add_argument("--neurons", default="spiking", choices=["rate", "spiking"])
    parser.add_argument("--out", type=Path, default=Path("driven_rat.png"))
    parser.add_argument("--overwrite", action="store_true", help="replace an existing picture")
    arguments = parser.parse_args()
    try:
        files.check_writable(arguments.out, arguments.overwrite)
        picture = style.png(draw(arguments.folder, arguments.neurons))
        files.write_whole(arguments.out, picture, arguments.overwrite)
    except NeuroacError as error:
        sys.exit(f"Error: {error}")
    print("Saved", arguments.out)
