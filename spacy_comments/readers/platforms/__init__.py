"""One module a platform. `threads` reads its records, and `matches` recognises them.

A thread's id starts with the platform's name, so that exports can share a collection.
"""
