"""The files that mirror memory, and its backups."""
