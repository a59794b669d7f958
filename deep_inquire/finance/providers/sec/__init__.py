"""SEC EDGAR: company facts, filings and the list of tickers."""
