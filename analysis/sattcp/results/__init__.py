"""Records of runs, folders of them, the results that come with sattcp, and the tidy table."""

from sattcp import moved

__getattr__ = moved.names_of("sattcp.results.folders")
