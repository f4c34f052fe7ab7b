"""What follows from the files and the user's word: photos, events, trips, titles and labels."""
