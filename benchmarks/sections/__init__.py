"""The sections of ``python benchmarks``.

A section's ``CASES`` maps names to functions that take the data folder and return rows. Jobs for
cold processes import what they need inside, so that neither side pays for the other's libraries.
"""
