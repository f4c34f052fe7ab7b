"""What surrounds the views: search, browsing, progress and the inspector."""
