"""Input: a dump in files, on standard input or in a database becomes batches of comments."""
