"""Repairs to a file's text before YAML reads it, chiefly a Chinese keyboard's punctuation. No line is moved."""

import re

from ...data import FORMAT

_FULL_WIDTH_DISTANCE = ord("！") - ord("!")
_FULL_WIDTH_FORMS = {chr(code + _FULL_WIDTH_DISTANCE): chr(code) for code in range(ord("!"), ord("~") + 1)}
_LOOK_ALIKES = dict(zip("【】《》〈〉“”‘’、。×−\u3000\u00a0", "[]<><>\"\"'',.*-  ", strict=True))
ASCII = _FULL_WIDTH_FORMS | _LOOK_ALIKES
_TO_ASCII = str.maketrans(ASCII)
_INCLUDE_THEIR_SPACE = ("：", "，", "、")  # so nobody types the one that YAML needs after them

_LANGUAGE = "|".join(FORMAT["keys"]["text"])
_PROSE_KEY = f"(?:title|description|name|{_LANGUAGE})"
_TOKEN = re.compile(
    rf"""(?P<verbatim>
             (?<!\S) \#.*                                   # a comment
           | (?<![\w"']) (?!["']{_PROSE_KEY}["'])           # a string in quotes, unless it is a key of prose
             (?: "(?:[^"\\]|\\[\s\S])*" | '(?:[^']|'')*' )
         )
       | (?P<prose_key> ["']? \b{_PROSE_KEY}\b ["']? [ \t]* ) (?: ： | :\u00a0 | :\u3000 | : )
       | \w+
       | ：：                                                # C++'s ::, which must gain no space
       | ……
       | [\s\S]""",
    re.VERBOSE | re.IGNORECASE,
)
# After a key of prose: a string in quotes or a mapping of languages, which the tokens above can handle.
_QUOTED_OR_TRANSLATED = re.compile(
    rf"""(?: \s | (?<=\s)\#.*\n )*+                         # blanks and comments
         (?: [{{｛"'] | (?:{_LANGUAGE})\s*[:：] )""",
    re.VERBOSE | re.IGNORECASE,
)
# Inside brackets, prose ends at an ASCII comma, at a closing bracket, or at a Chinese comma before a key.
_PROSE_IN_FLOW = re.compile(r"[^,}\]｝]*?(?=[,}\]｝]|，\s*[A-Za-z_]+\s*[:：]|\Z)")

_MARKDOWN_FENCE = re.compile(r"\A(\s*)```.*(\n[\s\S]*\n)```\s*\Z")
_SHAPE_AS_SUBSCRIPTS = re.compile(r"^(?:\{(?:.*[ ,])?)?[Ss]hape *: +(?:\[[^\[\]\n]+\] ?){2,}", re.MULTILINE)

_FIRST_CONTENT = re.compile(r"^(?P<indent> *)(?!---|```)(?P<character>[^\s#])", re.MULTILINE)
_LAYOUT_KEY = (
    r"""(?:swizzle|layout)["']? *:"""
    # The value is on the key's line, or below it if all the lines there begin with # or !.
    r"(?: +|(?: *\n +)(?=[#!].*(?:\n +[#!].*)*\s*(?:\n\S|(?![\s\S]))))"
)
_TRITON_IR = (
    r"(?:[#!][^\n']{0,999}\n +(?=[#!]))+(?=[#!]\w+(?:\.| *= *#))[^\n']*"  # several lines
    r"|(?:#\w+ *= *)?#(?:ttg|triton_gpu)\.\w+(?:<[^<>\n']*>|[^\n']*)"  # an attribute, perhaps with its alias
    r"|!\w+\.(?:memdesc|composed_layout)<[^\n']{0,999}>"  # a type
    r"|#shared\d*(?= *$)"  # an alias alone, so that it is reported as undefined
)


def to_ascii(text: str) -> str:
    return text.replace("……", "^").translate(_TO_ASCII)  # …… is what the ^ key types


def quote_attributes(text: str) -> str:
    """Quotes Triton's IR under a top-level key. It begins with # or !, which YAML takes for a comment or a tag."""
    pattern = f"{_before_top_level_key(text)}({_LAYOUT_KEY})({_TRITON_IR})"
    return re.sub(pattern, r"\1'\2'", text, flags=re.MULTILINE | re.IGNORECASE)


def _before_top_level_key(text: str) -> str:
    """Writes the look-behind that holds at a top-level key, which is indented as the file's first key is."""
    first = _FIRST_CONTENT.search(text)
    if not first:
        return ""
    if first["character"] == "{":  # in braces, indentation says nothing
        return r"(?<!\w)"
    indent = first["indent"]
    return rf"""(?:(?<=^{indent})|(?<=^{indent}["']))"""


def normalize_yaml(text: str) -> str:
    """Drops a Markdown fence, turns `shape: [16][17]` into a list, and makes the punctuation ASCII.

    Every character of a title, a name, a description, a comment or a quoted string is kept.
    """
    text = _MARKDOWN_FENCE.sub(r"\1\2", text)
    text = _SHAPE_AS_SUBSCRIPTS.sub(lambda match: re.sub(r"\] ?\[", ", ", match[0]), text)
    return text if text.isascii() else _to_ascii_outside_prose(text)


def _to_ascii_outside_prose(text: str) -> str:
    output: list[str] = []
    position = 0
    open_brackets = 0
    while token := _TOKEN.match(text, position):
        position = token.end()
        if token["verbatim"]:
            output.append(token[0])
        elif token["prose_key"]:
            colon = ":" if token[0].endswith(":") else ": "
            prose = _unquoted_prose_after(token, is_in_brackets=open_brackets > 0)
            output += [token["prose_key"], colon, prose]
            position += len(prose)
        else:
            converted = to_ascii(token[0])
            output.append(converted + " " if token[0] in _INCLUDE_THEIR_SPACE else converted)
            if converted in ("[", "{"):
                open_brackets += 1
            elif converted in ("]", "}") and open_brackets:
                open_brackets -= 1
    return "".join(output)


def _unquoted_prose_after(key: re.Match[str], is_in_brackets: bool) -> str:
    """Finds the value of a key of prose. Empty if it is in quotes, or is a mapping."""
    text = key.string
    if _QUOTED_OR_TRANSLATED.match(text, key.end()):
        return ""
    if is_in_brackets:
        pattern = _PROSE_IN_FLOW
    else:  # the rest of the line, and each further line that is blank or indented past the key
        line_start = text.rfind("\n", 0, key.start()) + 1
        indent = key.start() - line_start + 1
        pattern = re.compile(rf".*(?:\n(?: {{{indent}}}.*|[ \t\r]*(?=\n)))*")
    prose = pattern.match(text, key.end())
    return prose[0] if prose else ""
