"""Daifugo in other people's trainers. Each module runs by itself and can be copied as a starting point."""
