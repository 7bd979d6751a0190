"""An example's keys as YAML: written afresh, or as edits to the text that they came from.

An edit replaces only the characters that the parser's marks give for a value. ruamel's round trip would write the
whole file again, and loses the comments that follow a removed key.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from .punctuation import normalize_yaml, quote_attributes
from .values import squash_key

_BARE_WORD = re.compile(r"(?!(null|true|false|yes|no|on|off)$)[a-z][\w.-]*", re.IGNORECASE | re.ASCII)
_BLOCK_OF_CODE = re.compile(r"[!-~][ -~]*\n[\n -~]*[!-~]")  # lines that `|` would give back as they are


def flow(value: object) -> str:
    """One value on one line. JSON's strings are valid YAML, so any text stays text."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow, value))}]"
    if isinstance(value, str) and _BARE_WORD.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=False)


def fresh_yaml(keys: Mapping[str, Any]) -> str:
    return "".join(f"{_entry(key, value)}\n" for key, value in keys.items())


def _entry(key: str, value: Any, indent: str = "") -> str:
    """A key with its value, from the key's first letter to the value's last."""
    if key == "accesses":
        return "accesses:" + "".join(f"\n{indent}  - {flow(access)}" for access in value)
    if isinstance(value, str) and _BLOCK_OF_CODE.fullmatch(value):
        return f"{key}: |\n" + re.sub(r"(?m)^(?=.)", f"{indent}  ", value)
    return f"{key}: {flow(value)}"


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class _Change(NamedTuple):
    """One value of the example. `before` and `after` are compared, and `spelling` is what is written."""

    before: Any
    after: Any
    spelling: Any

    def of(self, key: str) -> "_Change":
        return _Change(self.before.get(key), self.after.get(key), self.spelling.get(key))


def edited_yaml(
    text: str, before: Mapping[str, Any], after: Mapping[str, Any], spelling: Mapping[str, Any]
) -> str | None:
    """The text that said `before`, changed to say `after`. None if it is not a mapping with a key to a line.

    Every `expect` is removed, since any change could make it untrue.
    """
    original = text.removesuffix("\n") + "\n"
    normalized = quote_attributes(normalize_yaml(original))
    try:
        root = YAML(typ="safe", pure=True).compose(normalized)
    except YAMLError:
        return None
    if not _is_block(root, MappingNode):
        return None
    unordered = _Editor(normalized).mapping_edits(root, _Change(before, after, spelling))
    edits = sorted(unordered, key=lambda edit: (edit.start, edit.end))
    if not edits:
        return text
    edited = normalized
    for edit in reversed(edits):
        edited = edited[: edit.start] + edit.text + edited[edit.end :]
    # Normalizing keeps the lines apart, so those that no edit touched can have their own punctuation back.
    as_typed = dict(zip(normalized.split("\n"), original.split("\n"), strict=False))
    return "\n".join(as_typed.get(line, line) for line in edited.split("\n"))


def _is_block(node: Node | None, kind: type[MappingNode | SequenceNode]) -> bool:
    return isinstance(node, kind) and not node.flow_style


class _Editor:
    def __init__(self, text: str) -> None:
        self._text = text

    def mapping_edits(self, node: Node, change: _Change) -> Iterator[_Edit]:
        """For a mapping with a key to a line."""
        indent = " " * node.start_mark.column
        written = {squash_key(str(key.value)): (key, value) for key, value in node.value}
        if "expect" in written:
            yield self._removal(*written["expect"])
        new_entries = []
        for name in {**change.before, **change.after}:
            part = change.of(name)
            if squash_key(name) in written:
                yield from self._entry_edits(name, *written[squash_key(name)], part, indent)
            elif part.before != part.after and part.spelling is not None:
                new_entries.append(f"{indent}{_entry(name, part.spelling, indent)}\n")
        if new_entries:
            place = self._place_for_new_keys(node)
            yield _Edit(place, place, "".join(new_entries))

    def _entry_edits(self, name: str, key: Node, value: Node, change: _Change, indent: str) -> Iterator[_Edit]:
        is_mapping = all(isinstance(side, Mapping) for side in change)
        if name == "accesses" and _is_block(value, SequenceNode) and len(value.value) == len(change.before):
            yield from self._access_edits(value, change)
        elif change.before == change.after and not self._has_expect(value):
            return
        elif change.spelling is None:
            yield self._removal(key, value)
        elif is_mapping and _is_block(value, MappingNode):
            yield from self.mapping_edits(value, change)
        else:
            yield _Edit(key.start_mark.index, self._end(value), _entry(name, change.spelling, indent))

    def _access_edits(self, sequence: Node, change: _Change) -> Iterator[_Edit]:
        dash = " " * sequence.start_mark.column + "- "
        kept = _kept_numbers(change.before, change.after)
        for old_number, item in enumerate(sequence.value):
            if old_number not in kept:
                yield self._whole_lines(self._text.rindex("-", 0, item.start_mark.index), self._end(item))
                continue
            number = kept.index(old_number)
            access = _Change(change.before[old_number], change.after[number], change.spelling[number])
            if _is_block(item, MappingNode):
                yield from self.mapping_edits(item, access)
            elif access.before != access.after or self._has_expect(item):
                yield _Edit(item.start_mark.index, self._end(item), flow(access.spelling))
        place = self._next_line(self._end(sequence))
        if added := change.spelling[len(kept) :]:
            yield _Edit(place, place, "".join(f"{dash}{flow(access)}\n" for access in added))

    def _has_expect(self, node: Node) -> bool:
        if isinstance(node, SequenceNode):
            return any(map(self._has_expect, node.value))
        return isinstance(node, MappingNode) and any(
            squash_key(str(key.value)) == "expect" for key, _ in node.value
        )

    def _place_for_new_keys(self, mapping: Node) -> int:
        """After the last entry that is not the accesses, which read best at the end."""
        values = [value for key, value in mapping.value if squash_key(str(key.value)) != "accesses"]
        return self._next_line(self._end(values[-1] if values else mapping))

    def _end(self, node: Node) -> int:
        """Just past its last character. A block's own end mark lies beyond the comments that follow it."""
        if _is_block(node, MappingNode):
            return self._end(node.value[-1][1])
        if _is_block(node, SequenceNode):
            return self._end(node.value[-1])
        return len(self._text[: node.end_mark.index].rstrip())

    def _next_line(self, index: int) -> int:
        return self._text.index("\n", index) + 1

    def _removal(self, key: Node, value: Node) -> _Edit:
        return self._whole_lines(key.start_mark.index, self._end(value))

    def _whole_lines(self, start: int, end: int) -> _Edit:
        """Removes this range, and its lines too unless they hold a comment or a list's dash."""
        line_start = self._text.rfind("\n", 0, start) + 1
        line_end = self._next_line(end)
        if (self._text[line_start:start] + self._text[end:line_end]).strip():
            gap = len(self._text[end:line_end]) - len(self._text[end:line_end].lstrip(" "))
            return _Edit(start, end + gap, "")
        return _Edit(line_start, line_end, "")


def _kept_numbers(before: Sequence[object], after: Sequence[object]) -> list[int]:
    """The numbers of the old accesses that the new ones continue, in order. Any that differs goes first."""
    kept = list(range(len(before)))
    while len(kept) > len(after):
        differing = (place for place, access in enumerate(after) if access != before[kept[place]])
        del kept[next(differing, len(after))]
    return kept
