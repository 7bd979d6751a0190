"""A kernel's answer in words and as JSON, for the command line and the pages alike."""
