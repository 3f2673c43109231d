"""The brain: populations of cells and their synapses, as Brian2 objects."""
