"""The way of a photo: walk, metadata, place, event and trip, thumbnail, embedding, labels."""
