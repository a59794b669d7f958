"""What code can settle of a sentence's words: copies, deadlines and directions."""
