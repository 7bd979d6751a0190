"""A Chinese keyboard's punctuation, turned into ASCII everywhere but in prose."""

import re

from ...data import FORMAT

ASCII = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)} | dict(
    zip("【】《》〈〉“”‘’、。×−\u3000\u00a0", "[]<><>\"\"'',.*-  ", strict=True)
)
_TABLE = str.maketrans(ASCII)

_LANGUAGE = "|".join(FORMAT["keys"]["text"])
_PROSE_KEY = f"(?:title|description|name|{_LANGUAGE})"
_TOKEN = re.compile(
    rf"""(?P<keep>(?<!\S)\#.*|(?<![\w"'])(?!["']{_PROSE_KEY}["'])(?:"(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*'))
      | (?P<prose>["']?\b{_PROSE_KEY}\b["']?[ \t]*)(?:：|:\u00a0|:\u3000|:)
      | \w+ | ：： | …… | [\s\S]""",
    re.VERBOSE | re.IGNORECASE,
)
_FENCE = re.compile(r"\A(\s*)```.*(\n[\s\S]*\n)```\s*\Z")  # copied from Markdown with its fence
_SUBSCRIPTS: re.Pattern[str] = re.compile(FORMAT["patterns"]["shape_line"], re.MULTILINE)  # [16][17] is no YAML
_NOT_PLAIN_PROSE = re.compile(rf"""(?:\s|(?<=\s)\#.*\n)*+(?:[{{｛"']|(?:{_LANGUAGE})\s*[:：])""", re.IGNORECASE)
_PROSE_IN_FLOW = re.compile(r"[^,}\]｝]*?(?=[,}\]｝]|，\s*[A-Za-z_]+\s*[:：]|\Z)")


def to_ascii(text: str) -> str:
    return text.replace("……", "^").translate(_TABLE)  # …… is what the ^ key types


def quote_attributes(text: str) -> str:
    """Triton's IR as the value of a top-level key. As it stands, YAML would drop it for a comment."""
    lead = re.search(r"^( *)(?!---|```)([^\s#])", text, re.MULTILINE)
    before = "" if not lead else r"(?<!\w)" if lead[2] == "{" else rf"(?:(?<=^{lead[1]})|(?<=^{lead[1]}[\"']))"
    return re.sub(before + FORMAT["patterns"]["attribute"], r"\1'\2'", text, flags=re.MULTILINE | re.IGNORECASE)


def normalize_yaml(text: str) -> str:
    """Line numbers are kept, and so is every character of a title, name or description."""
    text = _FENCE.sub(r"\1\2", text)
    text = _SUBSCRIPTS.sub(lambda match: re.sub(r"\] ?\[", ", ", match[0]), text)
    if text.isascii():
        return text
    parts: list[str] = []
    at = depth = 0
    while match := _TOKEN.match(text, at):
        at = match.end()
        if match["keep"]:
            parts.append(match[0])
        elif match["prose"]:
            parts.append(match["prose"] + (":" if match[0].endswith(":") else ": "))
            if not _NOT_PLAIN_PROSE.match(text, at):
                column = match.start() - text.rfind("\n", 0, match.start()) - 1
                block = re.compile(rf".*(?:\n(?: {{{column + 1}}}.*|[ \t\r]*(?=\n)))*")
                if prose := (_PROSE_IN_FLOW if depth else block).match(text, at):
                    parts.append(prose[0])
                    at = prose.end()
        else:
            mended = to_ascii(match[0])
            depth = max(depth + (mended in ("[", "{")) - (mended in ("]", "}")), 0)
            parts.append(mended + " " * (match[0] in ("：", "，", "、")))
    return "".join(parts)
