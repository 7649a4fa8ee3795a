"""Self-contained HTML pages, and tables for LaTeX."""

from sattcp import moved

__getattr__ = moved.names_of("sattcp.report.pages")
