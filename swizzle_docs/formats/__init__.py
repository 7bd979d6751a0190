"""What people write, lowered to the engine's types, and a layout spelled back in each library's words."""
