"""Reading what a file's tags and sidecars say, and writing our sidecars."""
