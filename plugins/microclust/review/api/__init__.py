"""The JSON API. It shares its queries, its roles and its verdict logic with the page."""
