"""What a user can do: index, browse, search, correct, undo, export. The window and the command line share it."""
