"""Text analysis: normalization, tokens, shingles, phrases and contacts."""
