"""What people write, lowered to the model's types, and a layout spelled back in each library's words."""
