"""What writes, copies or trashes the user's files, always on request, and only after `lookout` has checked them."""
