"""Descriptions of figures, and their drawing."""
