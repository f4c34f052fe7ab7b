"""The cities and sights that events are compared with: their list, its check, their embeddings and the evaluation."""
