"""From an example or a kernel to the one result that pages, figures, exports and commands all read."""
