"""What can be asked and measured: variants, flags, scenarios, studies, traces and metrics."""
