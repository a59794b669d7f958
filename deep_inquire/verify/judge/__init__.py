"""What a model reads, where code could not tell."""
