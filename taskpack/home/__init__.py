"""Homes and requests: HomeBench's files, or starter data that is made on the spot."""
