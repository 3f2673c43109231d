"""Fig. 4 of Foster, Morris & Dayan (2000): the actor-critic learns a fixed platform only."""

import sys

import common


def draw(rats):
    return common.against_the_paper("actor-critic", rats)


if __name__ == "__main__":
    common.main(sys.modules[__name__])
