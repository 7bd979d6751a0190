"""Makes the committed listings of machine code, so that a site's build needs no compiler."""
