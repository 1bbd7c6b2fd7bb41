"""Daifugo in other people's trainers. Each example can be copied as a starting point."""
