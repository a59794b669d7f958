"""How close texts are in meaning, by an embedding model. Imported only when one is set."""
