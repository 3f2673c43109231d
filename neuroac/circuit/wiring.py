"""Connections that several parts of the circuit make in the same way."""

import brian2 as b2
import numpy as np


def all_to_all(
    source: b2.Group, target: b2.Group, model: str, name: str, **constants: object
) -> b2.Synapses:
    synapses = b2.Synapses(
        source, target, model, namespace=constants, clock=source.clock, name=name
    )
    # With explicit indices the number of synapses is known on standalone devices too.
    pre, post = np.indices((len(source), len(target))).reshape(2, -1)
    synapses.connect(i=pre, j=post)
    return synapses
