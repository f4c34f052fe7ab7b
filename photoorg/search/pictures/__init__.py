"""Finding photos by what their pictures show, from their embeddings."""
