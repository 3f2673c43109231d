"""An order of blocks that gives the same result as the schedule's, and is quicker.

Whether a group has fired is a branch that the processor often guesses wrongly. If all that follows
from the group's spikes comes at once, it guesses wrongly only the first time.
"""

from dataclasses import dataclass

from neuroac.engine.description import Array, Block, Python


@dataclass
class Call:
    """A block's function in the kernel, and the arrays that it uses."""

    block: Block
    code: str
    reads: set[Array]
    writes: set[Array]

    @property
    def events(self) -> Array | None:
        events = getattr(self.block, "events", None)
        return events and events.array

    def may_pass(self, other: "Call") -> bool:
        if isinstance(other.block, Python):
            return False
        return not (self.writes & (other.reads | other.writes) or self.reads & other.writes)


def grouped_by_events(calls: list[Call]) -> list[Call]:
    order: list[Call] = []
    for call in calls:
        kin = [k for k, other in enumerate(order) if call.events and other.events is call.events]
        if kin and all(call.may_pass(other) for other in order[kin[-1] + 1 :]):
            order.insert(kin[-1] + 1, call)
        else:
            order.append(call)
    return order
