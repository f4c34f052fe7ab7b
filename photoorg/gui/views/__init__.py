"""The ways of looking at photos. `table.py` declares them."""
