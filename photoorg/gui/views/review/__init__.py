"""The review, where the user confirms or rejects the least certain labels, and chooses between duplicates."""
