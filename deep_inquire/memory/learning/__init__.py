"""From a report to facts, and from facts into the graph."""
