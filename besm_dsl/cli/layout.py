"""How wide the commands that print prose and tables may draw."""

import shutil

_NARROWEST, _WIDEST = 10, 110


def text_width() -> int:
    return max(_NARROWEST, min(shutil.get_terminal_size().columns, _WIDEST))
