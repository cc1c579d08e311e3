"""Topic algorithms: text embeddings, canopy clustering and attribute-weighted k-means."""
