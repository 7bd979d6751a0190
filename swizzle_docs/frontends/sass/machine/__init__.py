"""What a block holds while it runs. Integers and predicates are followed, and data is unknown."""
