"""Deep Inquire answers a research question with a report that can be audited."""
