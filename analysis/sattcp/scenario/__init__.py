"""What a user asks: flags, a scenario and sweeps, and the ini study that they make."""
