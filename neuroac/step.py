"""The order of one step, and what a world and a circuit exchange in it.

A world is a group of one "cell" that offers these variables:

    reward   what the last move earned
    ended    1 once the trial is over, so that no more reward can follow
    fresh    1 if the animal has just been carried, so that there is nothing to learn from
"""

import brian2 as b2

# On Brian2's default schedule a chain of sums would run in order of object name, so each stage
# has a slot. The default slots remain for whatever a user adds.
SCHEDULE = [
    "start",
    "sense",  # state cells respond to the world
    "evaluate",  # the critic and the coordinate cells sum their inputs
    "dopamine",  # errors are formed
    "learn",  # synapses change
    "choose",  # action cells compete
    "move",  # the world follows the winner
    "groups",
    "thresholds",
    "synapses",
    "resets",
    "end",
]


def sum_in(synapses: b2.Synapses, slot: str, order: int = 0) -> None:
    """Form all of these synapses' summed variables at one point of the step."""
    for updater in synapses.summed_updaters.values():
        updater.when, updater.order = slot, order


def run_in(
    group: b2.Group, slot: str, code: str, order: int = 0, clock: b2.Clock | None = None
) -> None:
    """Run statements at one point of each step of the group's clock, or of a slower one."""
    group.run_regularly(code, clock=clock, when=slot, order=order, name=f"{group.name}_{slot}")


def link(reader: b2.Group, source: b2.Group, *names: str) -> None:
    """Let a group read variables of another under the same names."""
    for name in names:
        setattr(reader, name, b2.linked_var(source, name))
