"""The book's analyses that need a record, or that the claims or the report share.

Chapters show these functions and students copy them, so they are written in public names.
One marked "Released" serves only copies of the first release's notebooks, which must go on running.
"""
