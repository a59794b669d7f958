"""What a document's numbers mean. Each period, company, metric and table is read here alone."""
