"""The exact search: check the input, pack it, walk its subsets in turns, and make the result."""
