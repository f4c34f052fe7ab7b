"""What the window shows and what is selected, in plain Python. Qt only adapts it."""
