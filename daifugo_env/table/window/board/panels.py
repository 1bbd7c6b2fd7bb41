"""The panels on either side of the oval: the log of the last moves, and the facts that are in force."""

from pygame import FRect

from ....core.cards import JOKER, SUIT_NAMES, SUIT_SYMBOLS
from ....match.summary import deck_ranks
from ...scenes.scene import Scene
from ...text.glossary import HOUSE_RULES
from ...text.language import plural, tr
from ...text.words import pretty, rank_face, rule_name
from ..frame import Frame
from ..paint import deck, theme

LOG_TEXT_SIZE = 11
LOG_GAP = 3  # between its lines
TAG_TEXT_SIZE = 10.5
TAG_ROW_HEIGHT = 21
TAG_GAP = 3
COUNTER_HEIGHT = 14
WIDEST_RANK_GAP = 16


def draw_log(frame: Frame, scene: Scene, box: FRect) -> None:
    """Draw as many of the latest moves as fit. The very latest is at the bottom, and is brighter."""
    inside = frame.panel(box, tr("LAST MOVES"))
    shown: list[str] = []
    room = inside.height
    for line in reversed(scene.lines(pretty)):
        room -= frame.height(line, LOG_TEXT_SIZE, inside.width) + LOG_GAP
        if room < -LOG_GAP:  # the last line needs no gap after it
            break
        shown.insert(0, line)
    for number, line in enumerate(shown, 1):
        colour = theme.WHITE if number == len(shown) else theme.MUTED
        height = frame.paragraph(line, inside, LOG_TEXT_SIZE, colour)
        inside.top += height + LOG_GAP


def draw_facts(frame: Frame, scene: Scene, column: FRect, counter: bool) -> FRect:
    """Draw the order of the ranks, and a tag for whatever is in force just now. Return the room beneath."""
    y = column.top + 36  # the middle of the ranks' line
    if counter:
        y += COUNTER_HEIGHT
    # The tags are placed first, since the panel under them must be tall enough.
    tags = []
    x = column.right  # so the first tag starts a row
    for text, colour in _in_force(scene):
        width = frame.tag_width(text, TAG_TEXT_SIZE)
        if x + width > column.right - 6:
            x = column.left + 8
            y += TAG_ROW_HEIGHT
        tags.append((text, (x, y), colour))
        x += width + TAG_GAP
    box = column.move_to(height=y + 17 - column.top)
    inside = frame.panel(box, tr("WEAK → STRONG"))
    _draw_order(frame, scene, inside.move(0, -2), counter)
    if counter:
        frame.text(tr("UNSEEN"), (inside.right, box.top + 17), 10, theme.SKY, "midright", bold=True)
    for text, at, colour in tags:
        frame.tag(text, at, colour, "midleft", TAG_TEXT_SIZE)
    return column.move_to(top=box.bottom + 5, height=column.height - box.height - 5)


def _draw_order(frame: Frame, scene: Scene, box: FRect, counter: bool) -> None:
    """Write the ranks from weak to strong, with the bombed ones struck out.

    With the counter, write under each how many of its cards are unseen.
    """
    ranks = sorted(deck_ranks(scene.rules), reverse=scene.reversed)
    faces = {rank: rank_face(rank) for rank in ranks}
    if scene.rules.jokers:
        faces[JOKER.rank] = deck.JOKER
    size = min(box.width / 16.5, 13)
    colour = theme.GOLD if scene.reversed else theme.WHITE
    spare_width = box.width - sum(frame.measure(face, size, bold=True) for face in faces.values())
    gap = min(spare_width / (len(faces) - 1), WIDEST_RANK_GAP)
    x, y = box.left, box.top + 7
    unseen = scene.unseen
    for rank, face in faces.items():
        is_bombed = rank in scene.bombed_ranks
        width = frame.text(face, (x, y), size, theme.FAINT if is_bombed else colour, bold=True)
        if is_bombed:
            frame.plate(FRect(x - 1, y - 1, width + 2, 2), theme.CORAL, radius=1)
        if counter:
            ink = theme.SKY if unseen[rank] else "#ffffff40"
            frame.text(str(unseen[rank]), (x + width / 2, y + 15), size, ink, "center", bold=True)
        x += width + gap


def _in_force(scene: Scene) -> list[tuple[str, str]]:
    """Return the words and the colour of a tag for each thing that is in force."""
    tags = []
    if scene.revolution:
        tags.append((_name_of("revolution"), theme.CORAL))
    if scene.jack_back:
        tags.append((_name_of("jack_back"), theme.LILAC))
    if scene.locked_suits:
        tags.append((_suit_lock(scene), theme.SKY))
    if scene.number_locked:
        tags.append((_name_of("number_lock"), theme.MINT))
    if scene.direction < 0:
        tags.append((tr("Anticlockwise"), theme.GOLD))
    if scene.rules.blind:
        tags.append((plural(scene.rules.blind, "blind card"), theme.MUTED))
    return tags


def _suit_lock(scene: Scene) -> str:
    """Return the lock's name and its suits. It is partial if the pile is a set with more cards than those."""
    suits = "".join(SUIT_SYMBOLS[SUIT_NAMES.index(suit)] for suit in scene.locked_suits)
    field = "suit_lock"
    if scene.rules.partial_lock and scene.trick:
        _, pile = scene.trick[-1]
        if pile.kind == "set" and len(suits) < len(pile.cards):
            field = "partial_lock"
    return f"{_name_of(field)} {suits}"


def _name_of(field: str) -> str:
    return rule_name(HOUSE_RULES[field])
