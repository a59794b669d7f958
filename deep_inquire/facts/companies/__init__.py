"""Company names and tickers, and finding them in text."""
