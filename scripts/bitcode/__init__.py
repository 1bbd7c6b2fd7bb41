"""Makes the compiled code that the package ships. `scripts/precompile` runs it under each Numba."""
