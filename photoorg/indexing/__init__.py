"""From files to the catalog: the table of stages, and what runs them."""
