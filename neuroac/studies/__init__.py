"""Many cohorts at once: sweeps and fits."""
