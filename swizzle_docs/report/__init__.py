"""An analysis in words and as JSON, for the command line and the pages alike."""
