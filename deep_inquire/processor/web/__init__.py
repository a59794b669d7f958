"""The crawler: fetching pages politely, and following their links."""
