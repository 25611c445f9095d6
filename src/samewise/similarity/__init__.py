"""Measures of how alike two values are. Kernels see arrays only."""
