"""Errors, threads, kernels, arrays and text: what every other package runs on."""
