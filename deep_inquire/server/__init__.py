"""The product as a server."""
