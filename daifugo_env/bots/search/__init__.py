"""Bots that search by determinization: they sample the hidden hands, and try each move in the same samples.

driver       picks the candidate moves, and drops the worse ones batch by batch
deals/       samples the hidden hands
evaluators/  estimates each candidate's reward in those deals
proofs       finds the places that are certain, wherever the hidden cards lie
analysis     values every move, for people to read
reflex/      the small network behind the playouts
opponents    fits that network to each opponent's moves
"""
