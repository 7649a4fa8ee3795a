"""Records of runs, folders of them, the results that come with sattcp, and the tidy table."""
