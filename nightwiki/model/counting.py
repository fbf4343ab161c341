"""A number with its noun, as the command line, the digest and the wiki all write it."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
