"""PDF: lines with their places on the page, put back together as prose and tables."""
