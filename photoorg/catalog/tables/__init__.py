"""The queries on each of the catalog's tables. `Catalog` has one of each; their rows are in `catalog.rows`."""
