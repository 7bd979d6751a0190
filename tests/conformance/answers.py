"""All that the package says about one input, as JSON. This file runs natively and in a browser."""

import hashlib
import json

from swizzle_docs import ExampleError, analyze
from swizzle_docs.browser import answer


def all_answers(request_json):
    """For a list of [input, language], where an input is {"example": ...}, {"text": ...} or {"source": ...}."""
    return json.dumps([answers(given, language) for given, language in json.loads(request_json)])


def answers(given, language):
    found = {}
    for task in ("kernel", "kernel-fixes") if "source" in given else ("examine", "fixes", "code"):
        text, arrays = answer(json.dumps({"task": task, "language": language, "input": given}))
        found[task] = [json.loads(text), [hashlib.sha256(array).hexdigest() for array in arrays]]
    if isinstance(given.get("example"), dict) and "kernel" not in given["example"]:
        try:
            found["analyze"] = analyze(given["example"]).to_dict()
        except ExampleError as error:
            found["analyze"] = str(error)
    return found
