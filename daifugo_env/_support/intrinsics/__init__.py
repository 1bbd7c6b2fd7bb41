"""Every LLVM intrinsic, each with its reason, and each with a plain twin for `NUMBA_DISABLE_JIT=1`."""
