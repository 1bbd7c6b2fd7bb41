"""What there is to practise on: guided hands, puzzles, and the person's own mistakes."""
