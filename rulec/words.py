"""Counts and lists as a sentence has them."""

from collections.abc import Sequence


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def listed(texts: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(texts[:-1])} {word} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def first_few(texts: Sequence[str], most: int) -> str:
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would act on."""
    return "".join(character if character.isprintable() else " " for character in text)


def cause_of(error: BaseException) -> str:
    """The first line of another library's error."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
