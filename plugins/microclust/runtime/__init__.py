"""Numeric infrastructure that has no domain knowledge."""
