"""The life cycle of a stored run: load, publish and prune."""
