"""Self-contained HTML pages, and tables for LaTeX."""
