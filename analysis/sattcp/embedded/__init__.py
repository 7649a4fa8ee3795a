"""The embedded runner: it reads the NED and ini files that OMNeT++ does, and runs the same models.

It reads only the part of those languages that this project uses. Anything else raises
NotCoveredError, so that no file is ever read otherwise than OMNeT++ would.
"""
