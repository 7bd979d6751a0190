"""A function's name and parameters from its demangled signature, such as void ns::k<4>(float*, int)."""

import re

_OPENING, _CLOSING = "<({[", ">)}]"
_QUALIFIER = re.compile(r"\b(?:const|volatile|restrict|__restrict(?:__)?)\b")
# Each scalar by its letter in a mangled name.
_CODES = {
    "bool": "b",
    "char": "c",
    "signed char": "a",
    "unsigned char": "h",
    "short": "s",
    "unsigned short": "t",
    "int": "i",
    "unsigned int": "j",
    "long": "l",
    "unsigned long": "m",
    "long long": "x",
    "unsigned long long": "y",
    "float": "f",
    "double": "d",
}


def is_signature(symbol: str) -> bool:
    return symbol.endswith(")")


def function_name(signature: str) -> str:
    """ns::k, without its result, template arguments and parameters."""
    outline = _outline(signature.replace("(anonymous namespace)::", "").replace("<unnamed>::", ""))
    words = re.sub(r"[<({\[] *[>)}\]]", "", outline).split()
    return words[-1] if words else signature


def parameter_codes(signature: str) -> list[str] | None:
    """Each scalar's letter, or P for a pointer. None if there is a parameter of any other type."""
    parameters = signature[_outline(signature).rfind("(") + 1 : -1]
    if parameters.strip() in ("", "void"):
        return []
    codes = [_code(parameter) for parameter in split_at_commas(parameters)]
    return None if "" in codes else codes


def _code(parameter: str) -> str:
    text = " ".join(_QUALIFIER.sub("", parameter).split())
    outline = _outline(text)
    points_to_array_or_function = "(" in outline and re.match(r"\(\*+ ?\)", text[outline.index("(") :])
    return "P" if text.endswith("*") or points_to_array_or_function else _CODES.get(text, "")


def split_at_commas(text: str) -> list[str]:
    """But not at those inside brackets."""
    commas = [comma.start() for comma in re.finditer(",", _outline(text))]
    return [text[start + 1 : end] for start, end in zip([-1, *commas], [*commas, len(text)], strict=True)]


def _outline(text: str) -> str:
    """With spaces in place of whatever is inside its outermost brackets."""
    characters = []
    depth = 0
    for character in text:
        if character in _CLOSING:
            depth = max(depth - 1, 0)
        characters.append(" " if depth else character)
        if character in _OPENING:
            depth += 1
    return "".join(characters)
