"""The critic, which predicts reward, and the dopamine cell, which carries its error."""

import brian2 as b2

from neuroac.circuit.parts import Rule
from neuroac.circuit.rate.plasticity import three_factor_synapses
from neuroac.step import link, run_in, sum_in

CRITIC_CELL = """
value : 1       # C where the animal is (eq. 2)
expected : 1    # C where it was one step ago
credit = 1 : 1  # the critic answers for every step
"""

# Both sums use the present weights. With last step's value remembered instead, the critic's own
# learning would feed back into the error, and diverge.
STATE_TO_CRITIC = """
value_post = w * rate_pre : 1 (summed)
expected_post = w * before_pre : 1 (summed)
"""

DOPAMINE_CELL = """
delta : 1               # firing above or below the tonic rate
value : 1 (linked)      # from the critic
expected : 1 (linked)
reward : 1 (linked)     # from the world
ended : 1 (linked)
fresh : 1 (linked)
critic_lost : 1 (linked)
dopamine_lost : 1 (linked)
dopamine_boost : 1 (linked)
"""

# The temporal-difference error (eq. 7). Each cell stands for a population, which a lesion thins.
ERROR = """
error = reward + (1 - critic_lost) * (discount * (1 - ended) * value - expected)
"""
RELEASE = "delta = (1 - fresh) * (1 - dopamine_lost) * (1 + dopamine_boost) * error"
TD_ERROR = ERROR + RELEASE

# Some worlds can reach the cell directly. An electrode adds to its input, and a prediction can
# cancel that. No prediction cancels a drug: the error becomes max(error + drug, drug).
DIRECT_INPUTS = """
electrode : 1 (linked)
drug : 1 (linked)
"""
DIRECT_DRIVE = """
error += electrode
error += int(drug > 0) * (drug - clip(error, -inf, 0))
"""


def critic_cell(clock: b2.Clock) -> b2.NeuronGroup:
    return b2.NeuronGroup(1, CRITIC_CELL, clock=clock, name="critic")


def dopamine_cell(
    world: b2.NeuronGroup, critic: b2.NeuronGroup, direct: bool = False
) -> b2.NeuronGroup:
    """With `direct`, the world also offers `electrode` and `drug`."""
    model = DOPAMINE_CELL + (DIRECT_INPUTS if direct else "")
    cell = b2.NeuronGroup(1, model, clock=world.clock, name="dopamine")
    link(cell, critic, "value", "expected")
    link(cell, world, "reward", "ended", "fresh", "critic_lost", "dopamine_lost", "dopamine_boost")
    if direct:
        link(cell, world, "electrode", "drug")
    run_in(cell, "dopamine", ERROR + DIRECT_DRIVE + RELEASE if direct else TD_ERROR)
    return cell


def critic_synapses(
    world: b2.NeuronGroup,
    state: b2.NeuronGroup,
    critic: b2.NeuronGroup,
    dopamine: b2.NeuronGroup,
    rule: Rule | None,
) -> b2.Synapses:
    synapses = three_factor_synapses(
        state,
        critic,
        dopamine,
        b2.linked_var(world, "critic_blocked"),
        transmits=STATE_TO_CRITIC,
        rule=rule,
        name=f"{state.name}_to_critic",
    )
    sum_in(synapses, "evaluate")
    return synapses
