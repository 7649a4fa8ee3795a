"""Finds, builds and calls the two simulators, and reads their result files."""
