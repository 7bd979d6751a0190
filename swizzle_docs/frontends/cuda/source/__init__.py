"""From files to syntax trees whose every token knows where it was written.

A function's body is not tokenized, expanded or parsed until something asks for it. So host code costs next to
nothing, and a file can be read again for each patch that is tried.
"""
