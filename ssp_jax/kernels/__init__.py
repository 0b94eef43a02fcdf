"""Inference kernels for x86 CPUs, called through JAX's FFI.

Each computes a row in the same order whatever the other rows and the padding are. Rounding to int8 would
otherwise magnify the last bit of a sum into a translation that depends on its batch.
"""
