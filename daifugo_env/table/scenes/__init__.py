"""What the table shows and what a person can choose, whether in a window or a terminal."""
