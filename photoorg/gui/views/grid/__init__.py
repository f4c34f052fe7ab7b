"""The scrolling grid of photos, which is both the timeline and the overview of events."""
