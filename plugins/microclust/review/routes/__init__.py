"""The routes, one module per page. Their SQL is in `microclust.store.queries`."""
