"""What the user can do from menus and buttons. Each command asks what it must, then changes the library."""
