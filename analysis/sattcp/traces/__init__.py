"""Makes a trace of what measuring tools write. formats.py lists the readers."""
