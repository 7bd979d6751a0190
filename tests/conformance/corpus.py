"""This folder's YAML cases, with independently derived answers. errors.yaml explains the keys."""

from pathlib import Path

from ruamel.yaml import YAML

CORPUS = [case for path in sorted(Path(__file__).parent.glob("*.yaml")) for case in YAML(typ="safe").load(path)]
EXAMPLES = [case["example"] for case in CORPUS]
