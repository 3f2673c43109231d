"""Fig. 5 of Foster, Morris & Dayan (2000): the combined model."""

import sys

import common

import neuroac


def draw(rats):
    return neuroac.plot(common.cohort("dmp", "combined", 1), "circuit")


if __name__ == "__main__":
    common.main(sys.modules[__name__])
