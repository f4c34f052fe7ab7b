"""The kinds of node that a query's tree is made of."""
