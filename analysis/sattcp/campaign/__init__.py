"""Plans the runs that a study lacks, and makes them here or on a cluster."""

from sattcp import moved

__getattr__ = moved.names_of("sattcp.campaign.rounds")
