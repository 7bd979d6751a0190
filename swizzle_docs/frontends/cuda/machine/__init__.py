"""The state of one thread block. Integers and shared addresses are known for every thread, and data is not."""
