"""Parts that panels, views and dialogs are made of. They know nothing of the session."""
