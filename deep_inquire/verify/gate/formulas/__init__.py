"""The arithmetic that a claim may mean, over the facts that it names."""
