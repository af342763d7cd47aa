"""Datasets: each turns a source into conversations with probes."""
