"""Says which link, buffer, load and hosts a study runs, from the parameters of its runs."""
