"""What the browser does not need. Whatever these lists do not name is shipped."""

from collections.abc import Mapping
from fnmatch import fnmatchcase

# Modules and packages of the standard library.
_UNUSED_MODULES = {
    "terminals": "_pyrepl argparse cmd getopt getpass pty rlcompleter tty",
    "developers' tools": """
        bdb cProfile compileall doctest modulefinder pdb pickletools profile pstats pyclbr pydoc tabnanny trace
        timeit tracemalloc unittest zipapp
    """,
    "servers and protocols": """
        ftplib http imaplib logging/config logging/handlers mimetypes netrc poplib smtplib socketserver
        urllib/request urllib/robotparser wsgiref xmlrpc
    """,
    "file formats": "configparser mailbox plistlib shelve sqlite3 tarfile wave xml",
    "processes": "concurrent/futures/process concurrent/interpreters multiprocessing",
    "other systems": "asyncio/windows_* ctypes/macholib ctypes/wintypes",
    "superseded": "_pydatetime _pyio optparse",
    "jokes": "__hello__ __phello__ antigravity this",
}
# Legacy character sets. Zip files need cp437, which these patterns spare.
_UNUSED_ENCODINGS = """
    big5* cp[0-35-9]* cp424 euc_* gb* hp_* hz iso* johab koi8_* kz* mac_* palmos ptcp* shift_jis* tis_*
"""

UNUSED_IN_STDLIB = [
    *(f"{name}.py" for names in _UNUSED_MODULES.values() for name in names.split()),
    *(f"{name}/*" for names in _UNUSED_MODULES.values() for name in names.split()),
    *(f"encodings/{name}.py" for name in _UNUSED_ENCODINGS.split()),
    # importlib.invalidate_caches imports the package email, but none of its modules.
    "email/[!_]*",
    "email/_[!_]*",
    "*/__main__.py",
]

UNUSED_IN_WHEELS = [
    "*.dist-info/*",  # the licences are shipped beside the archives
    "*/tests/*",
    "*.pyi",
    "*.pxd",
    "*.rst",
    "*/py.typed",
    "numpy/conftest.py",
    "numpy/_core/include/*",
    "numpy/_core/lib/*",
    "numpy/_core/_simd.*",
    "numpy/_core/*_tests.*",
    "numpy/_pyinstaller/*",
    "numpy/core/*",  # numpy 1's name for _core
    "numpy/ctypeslib/*",
    "numpy/f2py/*",
    "numpy/fft/*",
    "numpy/lib/recfunctions.py",
    "numpy/linalg/*.so",
    "numpy/ma/mrecords.py",
    "numpy/ma/testutils.py",
    "numpy/polynomial/*",
    "numpy/random/*",
    "numpy/testing/*",
]

# numpy imports these as it starts, so something must take their place.
STAND_INS = {
    "numpy/linalg/_umath_linalg.py": b"""
def __getattr__(name):
    raise AttributeError(f"{name}: numpy.linalg is left out of the playground's runtime")
""",
}


def trim(files: Mapping[str, bytes], unused: list[str]) -> dict[str, bytes]:
    """The files whose names match none of the patterns."""
    return {
        name: content
        for name, content in files.items()
        if not any(fnmatchcase(name, pattern) for pattern in unused)
    }
