"""What can be asked for as `name:value`. `table.py` lists them."""
