"""Replays conversations through a strategy and an engine, and records what happens."""
