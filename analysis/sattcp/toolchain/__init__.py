"""Finds, builds and calls the two simulators, and reads their languages and result files."""
