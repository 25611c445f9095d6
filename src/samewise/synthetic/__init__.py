"""Dirty tables whose true duplicates are known, for demonstrations and tests."""

from samewise.synthetic.shapes import SHAPES, generate

__all__ = ["SHAPES", "generate"]
