"""Gathers the licences of what the runtime holds."""

from pathlib import Path

from swizzle_docs.plugin.runtime import read_archive

from .download import PINS, Originals


def licences(originals: Originals) -> dict[str, bytes]:
    """The files of the runtime's licenses/ folder, by name."""
    return {
        "NOTICE.txt": (PINS / "NOTICE.txt").read_bytes(),
        "numpy.txt": _wheel_licences(originals.numpy_wheel),
        "ruamel.yaml.txt": _wheel_licences(originals.yaml_wheel),
    }


def _wheel_licences(wheel: Path) -> bytes:
    """Every licence in a wheel, each under its file's name."""
    sections = []
    for name, text in sorted(read_archive(wheel).items()):
        if ".dist-info/licenses/" in name:
            sections.append(f"===== {name} =====\n\n".encode() + text)
    return b"\n\n".join(sections)
