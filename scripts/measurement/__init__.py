"""The model against a real GPU. The chapter on the model gives the method."""
