"""The catalog: SQLite, its migrations and backups, and the journal of corrections."""
