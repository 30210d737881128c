"""The spaCy components: everything that works on one Doc."""
