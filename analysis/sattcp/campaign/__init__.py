"""Plans the runs that a study lacks, and makes them here or on a cluster."""
