"""The sattcp command, which only parses and prints."""

from sattcp import moved

__getattr__ = moved.names_of("sattcp.cli.commands")
