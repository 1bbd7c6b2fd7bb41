"""Seating bots, and playing their turns. Whatever seats a bot goes through here, and so treats it alike.

contract   how a bot is asked, and what it is shown
sharing    how many copies of it there are
copies     how a copy is made, and gets random numbers of its own
pools      weighted pools, from which a seat is drawn for each match
seating    from names, factories and objects to bots in their seats
match      the turns of one match
batch      the turns of many matches at once
"""
