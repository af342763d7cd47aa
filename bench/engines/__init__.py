"""Engines, and the queue and store in front of them."""
