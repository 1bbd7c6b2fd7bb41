"""Reading the coach's English: its clauses, and the cards, numbers and chances in them."""

import re

from referee import JOKER

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]
NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
RANK_NAMES = {"10": "T", "Jack": "J", "Queen": "Q", "King": "K", "Ace": "A", "Joker": JOKER}
CARD = r"(?:JK(?:=\S[SHDC])?|[2-9TJQKA][SHDC])"
# What each word in capitals stands for in a claim's wording. Each is one group, and so one argument.
BLANKS = {
    "CARDS": rf"({CARD}(?: {CARD})*)",
    "RUN": rf"({CARD}(?:(?: | → ){CARD})*)",
    "EITHER": rf"({CARD}(?:(?: |, | or ){CARD})*)",
    "DOING": r"((?:[a-z]+ing\b.*?|[2-9TJQKA][SHDCK].*?))",
    "NUM": r"(\w+)",
    "HAND": r"(.+ leads?)",
    "PLACES": r"(first|last|\d\w\w|in the top \w+)",
    "OFTEN": r"((?:about|less than|more than) (?:once|\d+ times) in \d+)",
}


def pattern_for(wording):
    filled = re.sub("|".join(BLANKS), lambda blank: BLANKS[blank[0]], wording)
    return re.compile(filled, re.IGNORECASE)


def clauses(remark):
    """Return the clauses that stand beside a move, and the sentences of its note."""
    parts = []
    for brief in remark.briefs:
        parts += re.split("; |, but ", brief)
    briefs = [part[0].lower() + part[1:] for part in dict.fromkeys(parts) if part]
    sentences = re.findall(r"([^ .][^.]*)\.", remark.note)
    return briefs, sentences


def number(word):
    return int(word) if word.isdigit() else NUMBERS.index(word)


def is_about(chance, words, scale=None):
    """Return whether words such as "about 4 times in 10" are fair to a chance."""
    scale = scale or int(words.split()[-1])
    count = int(re.search(r"\d+", words.replace("once", "1"))[0])
    if words.startswith("about"):
        return abs(chance * scale - count) <= 0.5 + 1e-9
    return chance * scale < count if words.startswith("less") else chance * scale > count
