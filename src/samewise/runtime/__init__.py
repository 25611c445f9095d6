"""Errors, threads, compiled kernels and progress: what every other package runs on."""
