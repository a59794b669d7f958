"""The `deep-inquire` command. Each file imports its engine late, so that help is quick."""
