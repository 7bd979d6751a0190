"""The preprocessor's directives: which stretches of which files are compiled, and under which macros."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ....model import InputError
from ....trace import Diagnostic, DiagnosticKind, Location
from . import conditions
from .files import FACTS, LIMITS, SourceFiles
from .macros import Budget, Macro, Macros, parse_definition
from .syntax import Unsupported
from .tokens import BLANK, CHARACTER, COMMENT, STRING, Region, Token, closing_brackets, tokenize

_DIRECTIVE = re.compile(
    rf"(?<![^\r\n])(?>{BLANK}+|/\*(?s:.*?)\*/)*#"
    rf'(?P<rest>(?:\\{BLANK}*(?:\r\n?|\n)|{COMMENT}|"(?:\\.|[^"\\\r\n])*"|[^\r\n])*)'
    rf"|{COMMENT}|{STRING}|{CHARACTER}"
)
_PRAGMA_OPERATOR = re.compile(r'_Pragma\s*\(\s*"(?P<pragma>(?:pack|push_macro|pop_macro)(?:\\.|[^"\\])*)"')
_NEEDS_OPERAND = {"define", "undef", "include", "if", "ifdef", "ifndef", "elif"}


@dataclass
class Conditional:
    """An #if with all its branches."""

    location: Location
    start: int  # offsets in its file
    end: int = 0
    last_line: int = 0
    unknown_names: list[str] = field(default_factory=list)  # macros that a header which was not read may define
    tested_names: set[str] = field(default_factory=set)
    defined_names: set[str] = field(default_factory=set)  # by any of its branches
    headers_read: set[str] = field(default_factory=set)  # by the branch that is compiled, however indirectly
    skips_a_header: bool = False  # whether a branch that is off includes one, other than a library's
    sets_packing: bool = False  # whether any branch has #pragma pack
    has_several_branches: bool = False
    is_include_guard: bool = False
    is_active: bool = False  # whether the branch that is being read is compiled
    is_settled: bool = False  # whether no later branch can be

    @property
    def lines(self) -> range:
        return range(self.location.line, self.last_line + 1)

    @property
    def only_gives_defaults(self) -> bool:
        """As `#ifndef TILE` does with `#define TILE 32`."""
        return not self.has_several_branches and not self.tested_names.isdisjoint(self.defined_names)


class Preprocessor:
    """Reads the main file and its headers. Raises InputError and ExpansionLimit.

    Every one of the user's `values` counts in conditions. Those among `as_macros` are macros everywhere, and the
    file's own #define gives way to them.
    """

    def __init__(
        self, files: SourceFiles, predefined: Iterable[str], values: Mapping[str, str], as_macros: Iterable[str]
    ) -> None:
        self.files = files
        self.macros = Macros()
        self.budget = Budget(LIMITS["expansion"])
        self.compiled: list[Region] = []
        self.skipped: list[Region] = []
        self.conditionals: list[Conditional] = []
        self.diagnostics: list[Diagnostic] = []
        self.library_headers: list[str] = []
        self.unread_headers: list[str] = []  # of the project's own, or of a library that is not known
        self.defined_in_source: set[str] = set()
        self.names_in_conditions: set[str] = set()
        self.names_in_includes: set[str] = set()  # the macros in lines such as `#include CONFIG`
        self.error_count = 0  # of #error lines that are compiled
        self._values = values
        self._pushed_macros: dict[str, list[Macro | None]] = {}
        self._pragma_macros: dict[str, str] = {}  # those that stand for _Pragma("..."), with its text
        self._fixed = set(as_macros)
        self._open: list[Conditional] = []
        self._packs = [0]
        self._included: set[str] = set()
        self._included_once: set[str] = set()
        self._library_macro_patterns: set[str] = set()
        self._predefine([*predefined, *(f"{name} {values[name]}" for name in self._fixed)])
        for header in files.forced_headers:
            self._read_header(f'"{header.as_posix()}"', files.find_forced(header), Location(files.main, 1), 0)
        self._read_file(files.main, depth=0)

    def can_be_set(self, name: str) -> bool:
        """By a build's flags. The GPU's own macros cannot, nor those that the source always defines."""
        choices = (each for each in self.conditionals if not each.is_include_guard)
        is_open = name not in self.defined_in_source or any(name in each.defined_names for each in choices)
        return is_open and not re.fullmatch(FACTS["target_macros"], name)

    def count_as_read(self, regions: Iterable[Region]) -> None:
        """For text that this build skips, but that was read in another."""
        read = {(region.file, region.start) for region in regions}
        self.skipped = [region for region in self.skipped if (region.file, region.start) not in read]

    def _predefine(self, definitions: Iterable[str]) -> None:
        for text in definitions:
            if macro := parse_definition(tokenize(text), has_parameters=bool(re.match(r"\w+\(", text))):
                self.macros.define(macro.name, macro)

    @property
    def _is_active(self) -> bool:
        return not self._open or self._open[-1].is_active

    def _region(self, name: str, start: int, end: int) -> Region:
        return Region(name, self.files.text(name), start, end, self.macros.version, self._packs[-1])

    def _read_file(self, name: str, depth: int) -> None:
        text = self.files.text(name)
        outer_conditionals = len(self._open)
        position = 0
        for match in _DIRECTIVE.finditer(text):
            if match["rest"] is not None:
                self._add_code(self._region(name, position, match.start()))
                position = match.end()
                if tokens := [*self._region(name, match.start("rest"), position).tokens()]:
                    self._directive(tokens, match, depth)
        self._add_code(self._region(name, position, len(text)))
        while len(self._open) > outer_conditionals:
            self._report_malformed(self._open[-1].location)
            self._close(len(text), len(self.files.lines(name)))

    def _add_code(self, region: Region) -> None:
        if not self._is_active:
            self.skipped.append(region)
            return
        may_hold_pragma = self._pragma_macros or _PRAGMA_OPERATOR.search(
            region.file_text, region.start, region.end
        )
        for token in region.tokens() if may_hold_pragma else ():
            assert token.written
            offset = token.written.offset
            operator = _PRAGMA_OPERATOR.match(region.file_text, offset)
            if pragma := operator["pragma"] if operator else self._pragma_macros.get(token.text):
                self.compiled.append(region.part(region.start, offset))
                self._pragma(tokenize(pragma.replace('\\"', '"')))
                region = self._region(region.file, offset, region.end)
        self.compiled.append(region)

    def _report_malformed(self, location: Location) -> None:
        self.diagnostics.append(Diagnostic(DiagnosticKind.MALFORMED_DIRECTIVE, location))

    def _directive(self, tokens: list[Token], match: re.Match[str], depth: int) -> None:
        keyword, *operands = tokens
        operands = [token for token in operands if token.text != "\\"]
        location = keyword.location
        if keyword.text in _NEEDS_OPERAND and not operands and self._is_active:
            raise InputError("kernel-directive", file=location.file, line=location.line)
        if [token.text for token in tokens[:2]] == ["pragma", "pack"] and self._open:
            self._open[-1].sets_packing = True
        match keyword.text:
            case "if" | "ifdef" | "ifndef":
                self._open.append(Conditional(location, match.start(), is_settled=not self._is_active))
                self._open[-1].is_include_guard = _is_include_guard(match)
                self._enter_branch(keyword, operands)
            case "elif" | "elifdef" | "elifndef" | "else" | "endif" if not self._open:
                self._report_malformed(location)
            case "elif" | "elifdef" | "elifndef" | "else":
                self._open[-1].has_several_branches = True
                self._enter_branch(keyword, operands)
            case "endif":
                self._close(match.end(), location.line)
            case "define" if operands:
                self._define(operands)
            case "undef" if operands:
                self._set_macro(operands[0].text, None)
            case "include" if not self._is_active:
                self._skip_header(operands)
            case _ if not self._is_active:
                pass
            case "include":
                self._include(operands, depth)
            case "pragma" if operands:
                self._pragma(operands)
            case "error":
                self.error_count += 1
                detail = "#" + " ".join(match["rest"].split())
                self.diagnostics.append(
                    Diagnostic(DiagnosticKind.IGNORED_DIRECTIVE, location, None, {"detail": detail})
                )

    def _define(self, operands: list[Token]) -> None:
        name = operands[0]
        assert name.written
        has_parameters = name.region.file_text.startswith("(", name.written.offset + len(name.text))
        macro = parse_definition(operands, has_parameters)
        if macro is None:
            self._report_malformed(name.location)
            return
        self.defined_in_source.add(macro.name)
        if not self._set_macro(macro.name, macro):
            self.macros.definitions[macro.name].append(macro)
        elif operator := _PRAGMA_OPERATOR.match("".join(token.text for token in macro.body)):
            self._pragma_macros[macro.name] = operator["pragma"]

    def _set_macro(self, name: str, macro: Macro | None) -> bool:
        """Whether that takes effect: it does not under an #if that is off, nor against the user's value."""
        for conditional in self._open:
            conditional.defined_names.add(name)
        takes_effect = self._is_active and name not in self._fixed
        if takes_effect:
            self.macros.define(name, macro)
        return takes_effect

    def _pragma(self, operands: list[Token]) -> None:
        named = "".join(token.text.strip('"') for token in operands[2:3])
        if operands[0].text == "once":
            self._included_once.add(operands[0].region.file)
        elif operands[0].text == "push_macro":
            self._pushed_macros.setdefault(named, []).append(self.macros.find(named, self.macros.version))
        elif operands[0].text == "pop_macro" and self._pushed_macros.get(named):
            self._set_macro(named, self._pushed_macros[named].pop())
        elif operands[0].text == "pack":
            texts = [token.text for token in self.macros.expand(operands, self.budget)]
            alignment = next((int(text) for text in texts if text in ("1", "2", "4", "8", "16")), 0)
            if "push" in texts:
                self._packs.append(alignment or self._packs[-1])
            elif "pop" in texts:
                self._packs = self._packs[:-1] or [0]
            else:
                self._packs[-1] = alignment

    # ---- Headers ----

    def _locate(self, operands: Sequence[Token]) -> tuple[str, str | None]:
        """A header as it is written, with its quotes or brackets, and its file if there is one to read."""
        if operands and operands[0].text.isidentifier():
            self.names_in_includes.update(token.text for token in operands)
            operands = self.macros.expand(operands, self.budget)
        written = "".join(token.text for token in operands)
        header = written[1:-1]
        includer = operands[0].region.file if operands else self.files.main
        found = self.files.find_beside(header, includer) if written.startswith('"') else None
        if found is None and _library_of(header) is None:
            found = self.files.find_on_include_path(header, includer)
        return written, found

    def _include(self, operands: list[Token], depth: int) -> None:
        written, name = self._locate(operands)
        self._read_header(written, name, operands[0].location, depth)

    def _read_header(self, written: str, name: str | None, location: Location, depth: int) -> None:
        if name is None:
            self._pass_over(written, location)
        elif depth >= LIMITS["includes"]:
            raise InputError("kernel-includes", file=location.file, line=location.line, limit=LIMITS["includes"])
        elif name not in self._included_once:
            if name in self._included:
                self.budget.spend(len(self.files.text(name)) // 4 + 20, location)
            self._included.add(name)
            for conditional in self._open:
                conditional.headers_read.add(name)
            earlier = len(self.conditionals)
            self._read_file(name, depth + 1)
            if len(self.conditionals) > earlier and self._guards_whole_file(self.conditionals[-1], name):
                self._included_once.add(name)

    def _skip_header(self, operands: Sequence[Token]) -> None:
        header = "".join(token.text for token in operands)[1:-1]
        if _library_of(header) is None:
            for conditional in self._open:
                conditional.skips_a_header |= not conditional.is_active

    def _guards_whole_file(self, conditional: Conditional, name: str) -> bool:
        text = self.files.text(name)
        outside = self._region(name, 0, conditional.start), self._region(name, conditional.end, len(text))
        is_own = conditional.is_include_guard and conditional.location.file == name
        return is_own and all(region.words <= {"pragma", "once"} for region in outside)

    def _pass_over(self, written: str, location: Location) -> None:
        if library := _library_of(written[1:-1]):
            self.library_headers.append(written[1:-1])
            self._predefine(text for text in library.get("defines", ()) if text.split()[0] not in self._fixed)
            if "may_define" in library:
                self._library_macro_patterns.add(library["may_define"])
        else:
            self.unread_headers.append(written)
            self.diagnostics.append(Diagnostic(DiagnosticKind.UNREAD_HEADER, location, None, {"detail": written}))

    # ---- Conditions ----

    def _enter_branch(self, keyword: Token, operands: list[Token]) -> None:
        conditional = self._open[-1]
        conditional.is_active = False
        if conditional.is_settled:
            return
        if keyword.text.endswith("def"):
            negation = [keyword.invented("!")] if keyword.text.endswith("ndef") else []
            operands = [*negation, keyword.invented("defined"), *operands[:1]]
        conditional.is_active = keyword.text == "else" or self._holds(operands, conditional, keyword.location)
        conditional.is_settled = conditional.is_active

    def _close(self, end: int, line: int) -> None:
        conditional = self._open.pop()
        conditional.end, conditional.last_line = end, line
        self.conditionals.append(conditional)

    def _holds(self, tokens: list[Token], conditional: Conditional, location: Location) -> bool:
        """A condition of unknown value is recorded, and then read as if its unknown macros were undefined."""
        unknown: list[str] = []
        self.names_in_conditions |= {token.text for token in tokens if token.text.isidentifier()}
        conditional.tested_names |= self.macros.reachable_from(token.text for token in tokens)
        tokens = [*self._answer_queries(tokens, unknown)]
        expanded = self.macros.expand(tokens, self.budget)
        operands = [*self._replace_names([*self._answer_queries(expanded, unknown)], unknown)]
        try:
            value = conditions.evaluate(operands)
            if value is None:
                conditional.unknown_names += unknown
                zeroed = [each.invented("0") if each.text == conditions.UNKNOWN else each for each in operands]
                value = conditions.evaluate(zeroed)
        except Unsupported:
            self._report_malformed(location)
            return False
        return bool(value)

    def _answer_queries(self, tokens: list[Token], unknown: list[str]) -> Iterator[Token]:
        """Replaces each `defined` and `__has_include`, with its operand, by the answer."""
        closing = closing_brackets([token.text for token in tokens])
        index = 0
        while index < len(tokens):
            token = tokens[index]
            end = closing.get(index + 1, index + 1)
            operand = [each for each in tokens[index + 1 : end + 1] if each.text not in "()"]
            if token.text not in ("defined", "__has_include") or not operand:
                yield token
                index += 1
                continue
            answer = self._is_defined(operand[0].text) if token.text == "defined" else self._exists(operand)
            if answer is None:
                unknown.append("".join(each.text for each in operand))
            yield token.invented(conditions.UNKNOWN if answer is None else str(int(answer)))
            index = end + 1

    def _replace_names(self, tokens: list[Token], unknown: list[str]) -> Iterator[Token]:
        """A name that is left after expansion is the user's value, or 0, or unknown."""
        closing = closing_brackets([token.text for token in tokens])
        resume = 0
        for index, token in enumerate(tokens):
            name = token.text
            if index < resume:
                continue
            if not name.isidentifier() or name in ("true", "false", "and", "or", "not", conditions.UNKNOWN):
                yield token
            elif name in self._values and name not in self._fixed:
                yield from tokenize(f"({self._values[name]})")
            elif (is_call := index + 1 in closing) or self._is_defined(name) is None:
                unknown.append(name)
                yield token.invented(conditions.UNKNOWN)
                resume = closing[index + 1] + 1 if is_call else 0
            else:
                yield token.invented("0")

    def _is_defined(self, name: str) -> bool | None:
        """None where a header that was not read may define it."""
        macro: Macro | None = self.macros.find(name, self.macros.version)
        if macro or name in self._values or name == "__has_include":
            return True
        if self.macros.is_mentioned(name) or self._open[-1].is_include_guard:
            return False
        from_library = any(re.fullmatch(pattern, name) for pattern in self._library_macro_patterns)
        from_project = self.unread_headers and not re.fullmatch(FACTS["compiler_macros"], name)
        return None if from_library or from_project else False

    def _exists(self, operands: list[Token]) -> bool | None:
        """None for a header that only the user's build could find."""
        written, name = self._locate(operands)
        if name is not None:
            return True
        library = _library_of(written[1:-1])
        needed = library and library.get("present_with")
        return self._is_defined(needed) if needed else None


def _library_of(header: str) -> dict[str, Any] | None:
    return next((library for library in FACTS["libraries"] if re.fullmatch(library["headers"], header)), None)


def _is_include_guard(directive: re.Match[str]) -> bool:
    """Whether this tests that a name is undefined, and the next line defines it as nothing."""
    tested = re.match(r"\s*(?:ifndef\s+|if\s*!\s*defined\s*\(?\s*)(\w+)", directive["rest"])
    if tested is None:
        return False
    definition = re.compile(rf"\s*#\s*define\s+{tested[1]}{BLANK}*(?:$|[\r\n/])")
    return bool(definition.match(directive.string, directive.end()))
