"""What a piece of code may do to a variable, judged from its tokens alone."""

from collections.abc import Iterator, Sequence

_COMPARISONS = ("==", "!=", "<=", ">=")
_READING_OPERATORS = {"+", "-", "/", "%", "<<", "^", "|", "<", *_COMPARISONS}


def _occurrences(words: Sequence[str], name: str) -> Iterator[tuple[str, list[str]]]:
    """For each use of the name, the word before it and the three after."""
    padded = ["", *words, "", "", ""]
    for index, word in enumerate(words):
        if word == name and padded[index] not in (".", "->"):
            yield padded[index], padded[index + 2 : index + 5]


def is_assignment_operator(word: str) -> bool:
    return word in ("++", "--", "and_eq", "or_eq", "xor_eq") or (word.endswith("=") and word not in _COMPARISONS)


def is_reassigned(words: Sequence[str], name: str) -> bool:
    """Whether a variable, or a field of it, is assigned after its declaration, or has its address taken."""
    for before, after in _occurrences(words, name):
        following = after[2] if after[0] == "." else after[0]
        is_declaration = before == "," or (before.isidentifier() and before not in ("else", "return", "do"))
        is_initialized_here = is_declaration and after[0] == "="
        if before in ("&", "++", "--") or (is_assignment_operator(following) and not is_initialized_here):
            return True
    return False


def is_only_read(words: Sequence[str], name: str) -> bool:
    """Whether every use of a scalar is plainly an operand or an index, even in code that is not understood."""
    for before, (after, _, _) in _occurrences(words, name):
        may_change = before in ("&", "++", "--") or is_assignment_operator(after)
        is_operand = before in _READING_OPERATORS or after in (*_READING_OPERATORS, "*", ">>", ">", "&")
        if may_change or not (is_operand or (before in ("[", "*") and after == "]")):
            return False
    return True
