"""From files to syntax trees whose every token knows where it was written."""
