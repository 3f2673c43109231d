"""Paths through a pool, real or simulated: reading them and measuring them. No Brian2 here."""
