"""Which text belongs to this kernel alone. A run shows one build of one kernel, and a patch must suit them all."""

from collections.abc import Iterable, Iterator

from ..execution import Run
from ..interpreter.declarators import STRUCTS, without_template_head
from ..interpreter.registry import function_entry
from ..machine.scope import Scope
from ..machine.state import PRELUDE
from ..source.syntax import Node
from ..source.tokens import Region, Token
from ..source.unit import Declaration
from .blockers import Blocked, PatchBlocker


class Ownership:
    """Each check raises Blocked."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._unit = run.program.unit
        self._kernel = run.program.kernel

    def declaration_of(self, node: Node) -> Declaration | None:
        """None for a node of the prelude."""
        loaded = (each for each in self._run.environment.loaded if each.file != PRELUDE)
        return next((each for each in loaded if any(root.sequence is node.sequence for root in each.nodes)), None)

    def users_of(self, name: str) -> list[Declaration]:
        """The declarations that name a function, a variable or a macro. A prototype uses nothing."""
        naming = self._unit.declarations_naming(name)
        return [
            each for each in naming if not {"{", "=", "__shared__", "static_assert"}.isdisjoint(each.outline_words)
        ]

    def require_only_this_kernel_uses(self, declarations: Iterable[Declaration]) -> None:
        """However indirectly."""
        waiting = [*declarations]
        for declaration in waiting:
            if declaration is self._kernel:
                continue
            name = _name_of(declaration)
            if declaration.is_kernel or declaration not in self._run.environment.loaded or not name.isidentifier():
                raise Blocked(PatchBlocker.SHARED_WITH_OTHER_CODE, declaration.tokens[0].location)
            self.require_no_unread_use(name)
            waiting += [user for user in self.users_of(name) if user not in waiting]

    def require_no_unread_use(self, name: str) -> None:
        if self._unit.is_named_in_unread_code(name):
            raise Blocked(PatchBlocker.HIDDEN_USE, name=name)

    def require_no_hidden_mention(self, name: str, scope: Node) -> None:
        """Every place where the name is written, in a function or in a macro that it uses, must have been read."""
        if (declaration := self.declaration_of(scope)) is None:
            return
        macros = self._unit.macros
        if any(self._unit.may_name(region, name) for region in self._skipped_in(declaration)):
            raise Blocked(PatchBlocker.HIDDEN_USE, name=name)
        if self._skips_a_header_in(declaration):
            raise Blocked(PatchBlocker.HIDDEN_USE, name=name)
        compiled = {token.written for token in scope.sequence.tokens if token.text == name}
        for token in self._written_occurrences(name, declaration):
            is_macro_of_same_name = macros.find(name, token.region.macro_version) is not None
            if token.written not in compiled and not is_macro_of_same_name:
                raise Blocked(PatchBlocker.HIDDEN_USE, name=name)
        for token in scope.tokens:
            if token.text == name and any(len(macros.definitions[each]) > 1 for each in token.expanded_from):
                raise Blocked(PatchBlocker.HIDDEN_USE, name=name)

    def _skipped_in(self, declaration: Declaration) -> list[Region]:
        return [
            region
            for region in self._unit.preprocessor.skipped
            if region.file == declaration.file
            and (self._unit.is_fragment or region.lines.start in declaration.lines)
        ]

    def _skips_a_header_in(self, declaration: Declaration) -> bool:
        places = (each.location for each in self._unit.preprocessor.conditionals if each.skips_a_header)
        return any(place.file == declaration.file and place.line in declaration.lines for place in places)

    def _written_occurrences(self, name: str, declaration: Declaration) -> Iterator[Token]:
        regions = (region for token in declaration.tokens for region in token.body if name in region.words)
        yield from (token for region in regions for token in region.tokens() if token.text == name)
        macros = self._unit.macros
        for macro_name in macros.reachable_from(declaration.written_words):
            for macro in macros.definitions.get(macro_name, ()):
                if name in macro.words:
                    yield from (token for token in macro.body if token.text == name)

    def require_no_unknown_macro(self, function: Node) -> None:
        """A macro from a header that was not read could name any of a function's variables."""
        if not self._unit.preprocessor.unread_headers:
            return
        for remarked, reason in self._run.state.recorder.remarks.items():
            node, name = remarked[0], "".join(reason.names[:1])
            if node.sequence is function.sequence and (name.isupper() or node.words[0].isupper()):
                raise Blocked(PatchBlocker.HIDDEN_USE, name=name or node.words[0])
        for node in self._run.state.undeclared_names:
            if node.sequence is function.sequence and node.text.isupper():
                raise Blocked(PatchBlocker.HIDDEN_USE, name=node.text)


def _name_of(declaration: Declaration) -> str:
    """Of a function or a struct. Empty for anything else, whose users are not looked for."""
    if len(declaration.outline) != 1:
        return ""
    node = without_template_head(declaration.outline[0])
    if entry := function_entry(Scope(), declaration.outline[0]):
        return entry[2].name
    return node["name"].text if node.kind in STRUCTS and "name" in node.fields else ""
