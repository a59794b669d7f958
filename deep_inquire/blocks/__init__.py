"""Making a report's blocks, and showing them as Markdown."""
