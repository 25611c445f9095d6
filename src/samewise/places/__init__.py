"""The trees and terms of Zheng, Fen, Xie, Peng and Fu (2010), by which places are compared."""
