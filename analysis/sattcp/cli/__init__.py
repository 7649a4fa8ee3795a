"""The sattcp command, which only parses and prints."""

from sattcp.cli.commands import main

__all__ = ["main"]
