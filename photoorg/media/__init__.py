"""Files: finding them, reading what they say, decoding their pixels, writing sidecars and copies."""
