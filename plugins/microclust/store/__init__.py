"""The database schema and its SQL. This package imports no algorithm."""
