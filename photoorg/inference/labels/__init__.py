"""From embeddings and the user's corrections to scenes, labels, subjects and covers."""
