"""From an example file's bytes to a checked, frozen Example, or to errors that name file, line and key."""
