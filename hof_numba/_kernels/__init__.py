"""All Numba code. Kernels fill their caller's arrays; they check and allocate nothing."""
