"""Feature extraction and similarity joins on frames of comments, for the stages and the library."""
