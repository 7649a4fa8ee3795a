"""Drives the embedded runner from the same ini and NED files that OMNeT++ reads."""
