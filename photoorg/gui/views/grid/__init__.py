"""The scrolling grid of photos, which is both the timeline and the overview of events.

The widget is `Grid` (view.py), which extends `DragCanvas` (dragging.py), which extends `Canvas` (canvas.py).

A tile is one photo's rectangle, and its index is its place in the timeline. A section is a run of tiles under one
heading. A cover is a tile that represents a whole event. The page is all of the grid, as tall as it needs to be, and
the view is the part of the page that is on screen.
"""
