"""One match with its history, and what each seat knows of it."""
