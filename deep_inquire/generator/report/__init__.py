"""The report's sections that code writes."""
