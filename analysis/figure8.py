"""Fig. 8 of Foster, Morris & Dayan (2000): the combined model learns both tasks."""

import sys

import common


def draw(rats):
    return common.against_the_paper("combined", rats)


if __name__ == "__main__":
    common.main(sys.modules[__name__])
