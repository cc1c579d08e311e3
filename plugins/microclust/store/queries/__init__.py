"""Read queries that the command line and the review page share.

Each takes a `Connection` and returns typed rows. A `find_*` function returns None for a missing
row, and a `get_*` function raises `NotFoundError`. Fields that mirror a view keep its column names.
"""
