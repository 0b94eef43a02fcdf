"""Makes the words around a forced term agree with it."""
