"""A listing, as nvdisasm or cuobjdump prints it."""
