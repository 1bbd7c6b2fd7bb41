"""The table in a window: everything that imports pygame.

Python runs this file before any module of the folder, so the check here covers every way to the window.
"""

import pygame

# pygame and pygame-ce both install the folder `pygame`.
# So the later one overwrites the other, and pip does not notice.
if not getattr(pygame, "IS_CE", False):
    raise ImportError(
        "the table needs pygame-ce, but plain pygame has replaced it. To mend that, run "
        "`pip uninstall -y pygame pygame-ce` and then `pip install pygame-ce`",
        name="pygame",
    )
