"""Small tools for plain text that several workers share."""
