"""What the GPU's own assembly calls an access. A narrow load is named as if it were unsigned."""

from ....model import Op

_NVIDIA = {"load": "LDS", "store": "STS", "cp.async": "LDGSTS.E", "ldmatrix": "LDSM", "stmatrix": "STSM"}
_NVIDIA_WIDTHS = {1: ".U8", 2: ".U16", 4: "", 8: ".64", 16: ".128"}
_MATRIX_COUNTS = {8: "", 16: ".2", 32: ".4"}  # by the lanes that give an address


def mnemonic(op: Op, width: int | None, isa: str | None) -> str | None:
    if width not in _NVIDIA_WIDTHS or op.kind not in _NVIDIA:
        return None
    if isa == "amd":
        bits = width * 8
        if op.kind == "load":
            return f"ds_read_u{bits}" if width < 4 else f"ds_read_b{bits}"
        return f"ds_write_b{bits}" if op.kind == "store" else None
    if op.address_lanes:
        return f"{_NVIDIA[op.kind]}.16.{'MT88' if op.transposed else 'M88'}{_MATRIX_COUNTS[op.address_lanes]}"
    return _NVIDIA[op.kind] + _NVIDIA_WIDTHS[width]
