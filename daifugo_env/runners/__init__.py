"""Seating bots, and playing their turns. Whatever seats a bot goes through here, and so treats it alike.

contract   how a bot is asked, and what it is shown
seating    how many of it there are: names, factories and copies
match      the turns of one match
batch      the turns of many matches at once
"""
