"""Research that goes on while the user is away: watches, events, and their queue."""
