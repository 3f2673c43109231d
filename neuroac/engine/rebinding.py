"""Other constants for a finished kernel, by writing again only the blocks that use them."""

import numpy as np

from neuroac.engine.description import Block, Description
from neuroac.engine.source import Source, bodies


def rebound_numbers(
    source: Source, before: Description, after: Description
) -> dict[int, np.generic] | None:
    """The numbers that are now to be at some offsets, or None if more than numbers changes."""
    numbers: dict[int, np.generic] = {}
    for old, new, record in zip(before.blocks, after.blocks, source.records, strict=True):
        if _same_constants(old, new):
            continue
        scratch = Source(source.layout.rewound(record.mark))
        lines = [body.nest.lines() for body in bodies(scratch, new)]
        if lines != record.lines or not scratch.layout.places.keys() <= source.layout.places.keys():
            return None
        numbers |= scratch.layout.numbers_since(record.mark)
    return numbers


def _same_constants(old: Block, new: Block) -> bool:
    # By their text, since 1, 1.0 and True are equal but are not computed with alike.
    return all(x is old.names[k] or repr(x) == repr(old.names[k]) for k, x in new.names.items())
