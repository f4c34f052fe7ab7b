"""Reading what a file's tags and sidecars say, and writing our sidecars.

Functions here return new tags rather than change those that they get. A sidecar is laid over the photo's file and its
other sidecars, so `below` is what those say without it.
"""
