"""The report: one HTML file, its plots, and the same findings as CSV, Markdown and terminal text."""
