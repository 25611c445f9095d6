"""The place deduplication of Zheng, Fen, Xie, Peng and Fu (2010)."""
