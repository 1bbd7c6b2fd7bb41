"""What the table says, in English and Japanese."""
