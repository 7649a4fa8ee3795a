"""What can be run: variants with their options, studies, and the user's own models."""
