"""Statistics, tables and findings."""
