"""What works behind the widgets: the session, threads, indexing, pictures and the desktop."""
