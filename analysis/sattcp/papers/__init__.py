"""The papers' values and claims, and our verdicts on them."""
