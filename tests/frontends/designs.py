"""The choices that make a generated kernel, apart from its mentions: its array, its sizes and its launches."""

from dataclasses import dataclass, replace
from random import Random

ELEMENT_BYTES = {"float": 4, "int": 4, "double": 8, "half": 2, "short": 2, "unsigned char": 1}
MOST_BYTES = 16384  # of an array without its padding, so that two arrays fit in 48 KB with room to spare

ARRAY_NAMES = ("tile", "s", "smem")
SIZE_SOURCES = ("literal", "constexpr", "macro", "template")
STORAGES = ("local", "local", "local", "file-scope", "extern", "carved", "alias", "member")
LAUNCH_STYLES = ("direct", "explicit", "pointer", "host-template", "macro")
ALGORITHMS = ("transpose", "strided-transpose", "row-sums", "tree-reduction", "gemm", "classic-transpose")


@dataclass(frozen=True)
class Shape:
    element: str
    rows: int
    cols: int

    @property
    def element_bytes(self) -> int:
        return ELEMENT_BYTES[self.element]


@dataclass(frozen=True)
class Design:
    name: str  # of the array
    algorithm: str
    rank: int
    shape: Shape  # the one that is analysed
    padding: int  # elements that each row has already
    sizes: str  # one of SIZE_SOURCES
    storage: str  # one of STORAGES
    block: tuple[int, int]  # the one that is analysed
    other_block: tuple[int, int] | None
    other_shape: Shape | None  # a second instantiation
    launch_style: str  # how the second instantiation comes about
    gives_argument: bool  # whether the analysis is told the value of n

    @property
    def shapes(self) -> list[Shape]:
        return [self.shape, self.other_shape] if self.other_shape else [self.shape]

    @property
    def dynamic(self) -> bool:
        return self.storage in ("extern", "carved")

    @property
    def features(self) -> set[str]:
        """What a mention may need."""
        elements = {shape.element for shape in self.shapes}
        holds = {
            "flat": self.rank == 1,
            "rows": self.rank > 1,
            "stages": self.rank == 3,
            "one-stage": self.rank < 3,
            "dense": self.padding == 0,  # so every element is written, whichever way it is reached
            "vectors": all(map(self._rows_hold_vectors, self.shapes)),
            "sized": not self.dynamic,  # its type is complete
            "dynamic": self.dynamic,
            "declared": self.storage not in ("carved", "member"),  # its name is that of a __shared__ array
            "file-scope": self.storage == "file-scope",
            "alias": self.storage == "alias",
            "member": self.storage == "member",
            "file-sizes": self.sizes != "template",  # its sizes and type can be written outside the kernel
            "constexpr-sizes": self.sizes == "constexpr",
            "builtin-type": "half" not in elements,
            "atomics": elements <= {"int", "float"},
            "other-blocks": self.other_block is not None,
            "other-instantiations": self.other_shape is not None,
        }
        return {feature for feature, held in holds.items() if held}

    def _rows_hold_vectors(self, shape: Shape) -> bool:
        return all(count * shape.element_bytes % 16 == 0 for count in (shape.cols, self.padding))


def ordinary_design(random: Random) -> Design:
    """A static array of everyday sizes, in a kernel that is launched with one block size."""
    rank = random.choice((1, 2, 2, 2, 3))
    shape = _conflicting_shape(random, rank, ("float", "float", "int", "half", "double"), (16, 32, 32, 64))
    design = Design(
        name=random.choice(ARRAY_NAMES),
        algorithm=_algorithm(random, rank),
        rank=rank,
        shape=shape,
        padding=0,
        sizes=random.choice(SIZE_SOURCES),
        storage="local",
        block=random.choice(((32, 1), (32, 4), (32, 8))),
        other_block=None,
        other_shape=None,
        launch_style="direct",
        gives_argument=True,
    )
    return _suited_to_its_algorithm(design)


def any_design(random: Random) -> Design:
    rank = random.choice((1, 2, 2, 2, 3))
    shape = _conflicting_shape(random, rank, ("float", *ELEMENT_BYTES), (16, 32, 32, 32, 64, 24, 40, 48, 96))
    sizes = random.choice((*SIZE_SOURCES, "template"))
    templated = sizes == "template"
    storages = [each for each in STORAGES if not (templated and each in ("file-scope", "extern"))]
    design = Design(
        name=random.choice(ARRAY_NAMES),
        algorithm=_algorithm(random, rank),
        rank=rank,
        shape=shape,
        padding=random.choice((0, 0, 0, 0, 16, 32)) // shape.element_bytes,
        sizes=sizes,
        storage=random.choice(storages),
        block=random.choice(((32, 1), (32, 1), (64, 1), (128, 1), (32, 4), (32, 8))),
        other_block=random.choice((None, None, (48, 1), (16, 6), (96, 3))),
        other_shape=_other_shape(random, shape) if templated and random.random() < 0.8 else None,
        launch_style=random.choice(LAUNCH_STYLES),
        gives_argument=random.random() < 0.85,
    )
    return _suited_to_its_algorithm(design)


def _algorithm(random: Random, rank: int) -> str:
    return random.choice((*ALGORITHMS, "interleaved-reduction") if rank == 1 else ALGORITHMS)


def _suited_to_its_algorithm(design: Design) -> Design:
    if design.algorithm == "classic-transpose":  # its subscripts are right for one tile and one block only
        square = Shape(design.shape.element, 32, 32)
        return replace(design, shape=square, block=(32, 8), other_block=None, other_shape=None)
    if design.algorithm == "interleaved-reduction":  # it knows nothing of rows
        return replace(design, padding=0)
    return design


def _conflicting_shape(random: Random, rank: int, elements: tuple[str, ...], sizes: tuple[int, ...]) -> Shape:
    """Rows of whole 16-byte units start in at most 8 banks, so a column of 16 or more rows has a conflict."""
    stages = 2 if rank == 3 else 1
    while True:
        shape = Shape(random.choice(elements), random.choice(sizes), random.choice(sizes))
        row_bytes = shape.cols * shape.element_bytes
        if row_bytes % 16 == 0 and stages * shape.rows * row_bytes <= MOST_BYTES and shape.rows <= 64:
            return shape


def _other_shape(random: Random, analysed: Shape) -> Shape:
    while True:
        element = random.choice((analysed.element, random.choice(list(ELEMENT_BYTES))))
        shape = Shape(element, random.choice((16, 17, 24)), random.choice((16, 20, 24, 32, 33, 48)))
        if shape != analysed:
            return shape
