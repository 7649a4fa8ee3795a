"""The metrics, and the statistics that every layer above shares."""
