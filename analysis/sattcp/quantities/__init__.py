"""Rates, times and sizes as people type and read them, with their limits."""
