"""Review: the least certain labels, a keystroke each; and duplicates, side by side."""
