"""Decoding a file's pixels, and the pictures that we make of them."""
