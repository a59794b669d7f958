"""Who owns and trades a company's shares: insiders' Forms 4, and managers' Forms 13F."""
