"""Reading what a file's tags and sidecars say, and writing our sidecars.

Throughout, `found` is a set of tags, as read or as changed so far. Functions return new tags rather than change
those that they get. `below` is what the photo's file and its other sidecars say without the sidecar in hand.
"""
