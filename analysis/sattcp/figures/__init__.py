"""Descriptions of figures, and their drawing."""

from sattcp import moved

__getattr__ = moved.names_of("sattcp.figures.drawing")
