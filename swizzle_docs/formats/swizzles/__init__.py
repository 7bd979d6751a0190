"""A swizzle in the notation of each library: read into the model, and written back from a layout."""
