"""What the window and the command line ask of the library. Nothing here writes."""
