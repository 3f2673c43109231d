"""Protocols, rats, cohorts and result files."""
