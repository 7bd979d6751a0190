"""A listing, as nvdisasm, cuobjdump or Compiler Explorer prints it."""
