"""Pasted C++, Python, MLIR and printed layouts, rewritten as text so that one small grammar reads them all."""

import re
from typing import NamedTuple

from ...model import InputError


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.ASCII | re.MULTILINE)


class _Rewrite(NamedTuple):
    pattern: re.Pattern[str]
    replacement: str


def _rewrite(pattern: str, replacement: str) -> _Rewrite:
    return _Rewrite(_pattern(pattern), replacement)


_UNCOMMENTED_LINE = _pattern(r"^[ \t]*(?!//|# )\S")
_COMMENT_MARKER = _pattern(r"^[ \t]*(?://|#)")
# A comment with a declaration later in its line: YAML has joined the lines, and the code would be lost.
_CODE_AFTER_COMMENT = _pattern(r"//\s*(?!\s|using|auto|static|const).*\b(?:using|auto|constexpr \w+) \w+ ?=")
_SIGN_OF_PYTHON = _pattern(r"\b(?:cute|gl|ttgl)\.|^[ \t]*(?:def|import|from) ")
_QUALIFIED_NAME = _pattern(
    r"\b(?!(?:cute|cutlass|gl|ttgl|tl|std|math|GMMA|UMMA|SM\d+|self)\b)(\w+)"  # an owner that is no library
    r"(?:::|\.)(?!(?:value|width|inner|outer|iterator)\b)(\w+)\b(?![.:(<])"  # and its member, which is not called
)

# They apply in this order, and leave one spelling of each thing and nothing that only frames it.
_REWRITES = [
    # Lines of IR that YAML has joined.
    _rewrite(r"(?<=[\w>])(?<!->) (?=#\w+ ?= #|!\w+\.memdesc)", "\n"),
    # The DSL's type round a printed layout.
    _rewrite(r'!cute\.composed_layout<"(.*)">', r"\1"),
    # The label of a print, as in `sA: Sw<3,3,3> o ...`.
    _rewrite(r"^[ \t]*[^\s=<>(){}?#!\d:][^\n=<>(){}?]*: *(?=(?:Sw|S|tensor)<|SW_|smem_ptr\[|\([\d_(])", ""),
    # Comments, docstrings and continued lines.
    _rewrite(r'/\*[\s\S]*?\*/|"""[\s\S]*?"""|^[ \t]*//.*|#(?:[ #].*)?$|\\\n', " "),
    # The guard in our CUDA export, and lines that define nothing.
    _rewrite(
        r"^#if defined\(__CUDACC__\).*\n.*\n#endif"
        r"|^[ \t]*(?:#include|#pragma|import|from|template|@|using namespace)(?![\w ]*=).*",
        "",
    ),
    # The signature of a function of row and col.
    _rewrite(
        r"^.*\((?:[a-z ]+ )?(?:row|col)(?:: int)?, ?(?:[a-z ]+ )?(?:row|col)(?:: int)?\)(?: -> int)?\s*[:{]", ""
    ),
    # The opening of a namespace or a struct, a using-declaration, and keywords that change no value.
    _rewrite(r"\b(?:namespace|struct) \w+\s*\{|\busing (?:\w+::)+\w+;|\b(?:return|typename)\b", " "),
    # #define N 8 -> N = 8
    _rewrite(r"^[ \t]*#define (\w+) (\w+|\([^()]*\))[ \t]*$", r"\1 = \2"),
    # Without its module or its capital, a 4-bit integer's name would be that of CUDA's vector.
    _rewrite(r"(?<=\.)(u?int[1-7])\b|\b(Int4)\b", r"\1\2_t"),
    # sizeof_bits<T>::value -> sizeof_bits<T>
    _rewrite(r"(?:\.|::)value\b", ""),
    # Float16.width -> sizeof_bits(Float16)
    _rewrite(r"\b([A-Za-z_][\w.]{0,99})\.width\b", r"sizeof_bits(\1)"),
    # The address in a tensor, with no swizzle and no type.
    _rewrite(r"\.data\(\)\.get\(\)", "_address"),
    # The members of a layout and of a tensor: sA.data() -> data(sA)
    _rewrite(r"\b(?!self\.)(\w+)\.(?:(inner|outer|iterator)\b|(data)\(\))", r"\2\3(\1)"),
    # Every way to give a pointer a type becomes C's cast: make_smem_ptr<T>(p) -> make_smem_ptr((T*) p)
    _rewrite(r"\b(make_[gr]mem_ptr|make_smem_ptr|recast_ptr) ?<([\w: ]+)> ?\(", r"\1((\2*)"),
    _rewrite(r"\b(?:reinterpret|static)_cast ?<([\w: ]+\*) ?>", r"(\1)"),
    # An operation of the IR, up to the type of its result.
    _rewrite(r"^[ \t]*%.*(?=!\w+\.memdesc)", ""),
    # Triton's three numbers with no attribute round them.
    _rewrite(r"^[ \t]*(vec ?=.*[\d\]])[ \t]*$(?![\s\S]*[)>])", r"#swizzled_shared<\1>"),
    # Namespaces, modules and other owners.
    _rewrite(r"\b(?:[A-Za-z_]\w*(?:::|\.)){1,9}(?=[A-Za-z_])", ""),
    # Other ways to print a composition.
    _rewrite(r"∘|(?<=>)_(?=smem_ptr)", " o "),
    # smem_ptr[16b](0x7f0000400) -> smem_ptr<16, 0x000400>, since only the address's low bits matter.
    _rewrite(
        r"smem_ptr\[(\d+)b\](?:\((?:(?:0x)?[0-9a-f]*?([0-9a-f]{1,5})|unset|\(nil\)|[\w.…]*)\))?",
        r"smem_ptr<\1, 0x0\2>",
    ),
    # The DSL prints no > after a negative shift.
    _rewrite(r"(\bS<\d+,\d+,-\d+)(?= o|$)", r"\1>"),
    # SW_3_3_3 -> pycute(3, 3, 3)
    _rewrite(r"\bSW_(\d+)_(\d+)_(-?\d+)", r"pycute(\1, \2, \3)"),
    # Triton's interval and padding: 32:+4 -> [32, 4]
    _rewrite(r"\b(\d+) ?: ?\+(\d+)", r"[\1, \2]"),
    # CuTe's static integers: _8 -> 8
    _rewrite(r"\b_(-?\d+)\b", r"\1"),
    _rewrite(r"\b[Tt]rue\b", "1"),
    _rewrite(r"\b[Ff]alse\b", "0"),
    _rewrite(r"\bNone\b", "[]"),
]


def clean_up(text: str) -> str:
    """Drops comments and framing, and respells the rest. Raises InputError where something would be lost."""
    if not _UNCOMMENTED_LINE.search(text):  # a print is often kept in source as a comment, from first line to last
        text = _COMMENT_MARKER.sub("", text)
    if _CODE_AFTER_COMMENT.search(text):
        raise InputError("layout-folded")
    if not _SIGN_OF_PYTHON.search(text):  # where // divides
        text = re.sub("//.*", "", text)
    _check_members_are_distinct(text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _check_members_are_distinct(text: str) -> None:
    """Owners are dropped, after which A::kRows and B::kRows would be one name."""
    owners: dict[str, str] = {}
    for owner, member in _QUALIFIED_NAME.findall(text):
        first_owner = owners.setdefault(member, owner)
        if first_owner != owner:
            raise InputError("layout-qualified", name=member, first=first_owner, second=owner)
