"""What is inferred from the files and the user's statements: photos, events, trips, titles and labels."""
