"""A translation unit: a file's top-level declarations. Each is parsed alone, so that one which is not understood
harms no other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property

from ....model import InputError
from .disambiguate import NameKind, TokenSequence, declares_a_value
from .files import LIMITS, SourceFiles
from .macros import ExpansionLimit
from .outline import DEVICE_KEYWORDS, Outline, host_budget
from .preprocess import Preprocessor
from .syntax import Node, parse, parse_fragment
from .tokens import Region, Token, closing_brackets, tokenize

_BEFORE_A_NAMED_BODY = ("struct", "union", "enum", "namespace", "public", "private", "protected", "const", "else")
FRAGMENT_NAME = "fragment"


class Declaration:
    """`outline` is its syntax with function bodies left empty, and `nodes` is all of it.

    Both are lists, since text with a syntax error in it may parse as several declarations.
    """

    def __init__(self, unit: "TranslationUnit", namespace: tuple[str, ...], tokens: Sequence[Token]) -> None:
        self._unit = unit
        self.namespace = namespace
        self.tokens = tokens
        self.outline_words = {token.text for token in tokens}
        self.file = tokens[0].region.file
        self.lines = range(tokens[0].line, tokens[-1].line + 1)
        self.is_unread = False  # true of host code whose macros run away
        sequence = TokenSequence(tokens, unit.name_kinds)
        unit.name_kinds.update(sequence.exported_names)
        self.outline = _top_level_nodes(sequence)

    @property
    def is_kernel(self) -> bool:
        return "__global__" in self.outline_words

    @property
    def has_launch(self) -> bool:
        regions = (region for token in self.tokens for region in token.body)
        return any(region.file_text.find("<<<", region.start, region.end) >= 0 for region in regions)

    @cached_property
    def words(self) -> set[str]:
        """With those of its bodies, whose macros are not expanded."""
        regions = (region for token in self.tokens for region in token.body)
        return self.outline_words.union(*(region.words for region in regions))

    @cached_property
    def written_words(self) -> set[str]:
        """With the macros that its outline came from, and their arguments."""
        macros = (token.expanded_from for token in self.tokens)
        uses = (self._unit.words_replaced.get(token, ()) for token in self.tokens)
        return self.words.union(*macros, *uses)

    @cached_property
    def nodes(self) -> list[Node]:
        """Raises InputError where the macros of device code run away."""
        if not any(token.body for token in self.tokens):
            return self.outline
        is_device_code = not DEVICE_KEYWORDS.isdisjoint(self.outline_words)
        budget = self._unit.preprocessor.budget if is_device_code else host_budget()
        tokens: list[Token] = []
        try:
            for token in self.tokens:
                body = [each for region in token.body for each in region.tokens()]
                tokens += [token, *self._unit.macros.expand(body, budget)]
        except ExpansionLimit as limit:
            if is_device_code:
                raise _macro_problem(limit) from None
            self.is_unread = True
            return []
        if self._unit.is_fragment:
            tokens = _without_ellipses(tokens)
        return _top_level_nodes(TokenSequence(tokens, self._unit.name_kinds))

    def may_expand_to(self, name: str) -> bool:
        try:
            return any(name in node.words for node in self.nodes) or self.is_unread
        except InputError:
            return True


class TranslationUnit:
    """Raises InputError.

    One of the user's `values` is a macro, unless the source declares that name and does not #define it.
    """

    def __init__(
        self,
        files: SourceFiles,
        predefined: Sequence[str],
        values: Mapping[str, str],
        may_be_fragment: bool = True,
    ) -> None:
        self.files = files
        self.name_kinds: dict[str, NameKind] = {}
        try:
            self.preprocessor = Preprocessor(files, predefined, values, as_macros=())
            self.values_as_macros = {name for name in values if self._acts_as_macro(name)}
            if self.values_as_macros:
                self.preprocessor = Preprocessor(files, predefined, values, self.values_as_macros)
            self.macros = self.preprocessor.macros
            outline = Outline(self.preprocessor)
            others = (name for name in values if name not in self.values_as_macros)
            self.values = {name: self._parse_value(name, values[name]) for name in others}
        except ExpansionLimit as limit:
            raise _macro_problem(limit) from None
        self._unexpanded_words = outline.unexpanded_words
        self.words_replaced = outline.words_replaced
        has_kernel = any(token.text == "__global__" for token in outline.tokens)
        self.is_fragment = may_be_fragment and not has_kernel and not self.is_named_in_unread_code("__global__")
        tokens = _as_kernel_body(outline.tokens) if self.is_fragment else outline.tokens
        self.declarations = [Declaration(self, namespace, part) for namespace, part in _split(tokens)]

    def _acts_as_macro(self, name: str) -> bool:
        if not name.isidentifier():
            return False
        preprocessor = self.preprocessor
        # The user's value has turned off the #ifndef that would define it.
        has_default = name in preprocessor.defined_in_source and name in preprocessor.names_in_conditions
        is_defined = has_default or preprocessor.macros.is_mentioned(name)
        return is_defined or not any(_declares(region, name) for region in preprocessor.compiled)

    def _parse_value(self, name: str, text: str) -> Node:
        region = Region(name, "", 0, 0, self.macros.version)
        tokens = [token._replace(region=region) for token in tokenize(text)]
        if (node := parse_fragment(self.macros.expand(tokens, self.preprocessor.budget))) is None:
            raise InputError("kernel-value", "let", name, value=text)
        return node

    @cached_property
    def words(self) -> set[str]:
        """Every name that is written anywhere, even under an #if that is off."""
        files = {name: text for name, text in self.files.texts.items() if text}
        return set[str]().union(*(Region(name, text, 0, len(text)).words for name, text in files.items()))

    def declarations_naming(self, name: str) -> list[Declaration]:
        """Those that hold the name, or a macro that could expand to it, or that paste it together with ##."""
        words, pasting = self.macros.leading_to(name), self.macros.that_may_paste(name)
        return [
            declaration
            for declaration in self.declarations
            if not words.isdisjoint(declaration.written_words)
            or (self._may_paste(name, pasting, declaration.written_words) and declaration.may_expand_to(name))
        ]

    def _may_paste(self, name: str, pasting: set[str], words: Set[str]) -> bool:
        """Whether code with these words uses one of the `pasting` macros, and has a first piece for the name."""
        return not pasting.isdisjoint(words) and any(map(name.startswith, self.macros.reachable_from(words)))

    def may_name(self, region: Region, name: str) -> bool:
        """Under any definition of its macros."""
        is_written = not self.macros.leading_to(name).isdisjoint(region.words)
        return is_written or self._may_paste(name, self.macros.that_may_paste(name), region.words)

    def is_named_in_unread_code(self, name: str) -> bool:
        """Under an #if that is off, or by a host macro that was left unexpanded."""
        is_skipped = any(self.may_name(region, name) for region in self.preprocessor.skipped if region.words)
        return is_skipped or name in self._unexpanded_words


def _macro_problem(limit: ExpansionLimit) -> InputError:
    return InputError(
        "kernel-macro", file=limit.location.file, line=limit.location.line, limit=LIMITS["expansion"]
    )


def _top_level_nodes(sequence: TokenSequence) -> list[Node]:
    nodes = parse(sequence).children
    return [part for node in nodes for part in (node.children if node.kind == "ERROR" else [node])]


def _declares(region: Region, name: str) -> bool:
    if name not in region.words:
        return False
    before = text = ""
    for after in (token.text for token in region.tokens()):
        if text == name and (before in ("typename", "class", "using") or declares_a_value(before, text, after)):
            return True
        if text == name and after == "{" and before.isidentifier() and before not in _BEFORE_A_NAMED_BODY:
            return True
        before, text = text, after
    return False


def _as_kernel_body(tokens: Iterable[Token]) -> list[Token]:
    """Wraps a fragment in a kernel. It may have been cut out with a brace too many or too few."""
    kept: list[Token] = []
    depth = 0
    for token in tokens:
        if token.text != "}" or depth:
            kept.append(token)
            depth += (token.text == "{") - (token.text == "}")
    if not kept:
        return []
    head = map(kept[0].invented, ("__global__", "void", FRAGMENT_NAME, "(", ")", "{"))
    return [*head, *_without_ellipses(kept), *[kept[-1].invented("}")] * (depth + 1)]


def _without_ellipses(tokens: Sequence[Token]) -> list[Token]:
    """People write ... in place of the statements that they leave out."""
    before = [";", *(token.text for token in tokens)]
    return [
        token
        for token, previous in zip(tokens, before, strict=False)
        if token.text != "..." or previous not in (";", "{", "}", "...")
    ]


def _split(tokens: Sequence[Token]) -> Iterator[tuple[tuple[str, ...], Sequence[Token]]]:
    """Each top-level declaration's tokens, after the names of the namespaces around it."""
    texts = [token.text for token in tokens]
    closing = closing_brackets(texts)
    namespaces: list[tuple[str, ...]] = [()]
    start = index = 0
    while index < len(texts):
        is_last_token = texts[index] == ";" or index == len(texts) - 1
        if texts[index] == "{":
            head = texts[start:index]
            if (names := _namespace_opened_by(head)) is not None:
                namespaces.append((*namespaces[-1], *names))
                start = index + 1
            elif index in closing:
                is_last_token = _is_function_head(head)
                index = closing[index]
        elif texts[index] == "}":
            namespaces = namespaces[:-1] or [()]
            start = index + 1
        if is_last_token and start <= index:
            yield namespaces[-1], tokens[start : index + 1]
            start = index + 1
        index += 1


def _is_function_head(head: list[str]) -> bool:
    """`typedef struct alignas(16) {` ends in a parenthesis too."""
    opening = next((start for start, end in closing_brackets(head).items() if end == len(head) - 1), 0)
    is_struct_attribute = opening >= 2 and head[opening - 2] in ("struct", "class", "union")
    return (head[-1:] in ([")"], ["const"], ["noexcept"]) and not is_struct_attribute) or "->" in head


def _namespace_opened_by(head: list[str]) -> list[str] | None:
    """No names for `extern "C"` and for a namespace whose members are visible outside. None for anything else."""
    if "namespace" in head:
        names = head[head.index("namespace") + 1 :]
        return [] if "inline" in head else [name for name in names if name.isidentifier()]
    return [] if head[-2:-1] == ["extern"] and head[-1].startswith('"') else None
