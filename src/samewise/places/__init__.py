"""The trees and terms by which Zheng, Fen, Xie, Peng and Fu (2010) compare places.

Every method reads a job's `Listings`, for its categories and yellow pages; the rest serves `zheng`
and the source `nearby`. The default's own view of places is in `fields.sites`,
`fields.surroundings` and `matching.places`.
"""
