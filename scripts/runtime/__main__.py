"""The builder's command line."""

import argparse
import sys

from .build import build_runtime
from .programs import BuildError


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.runtime", description="Builds swizzle_docs/runtime.")
    parser.add_argument("--force", action="store_true", help="build it even if it is up to date")
    arguments = parser.parse_args()
    try:
        build_runtime(force=arguments.force)
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
