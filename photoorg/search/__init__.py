"""From a query to ranked photos.

`query.py` parses the text into clauses, `tree.py` builds a tree of `nodes/` from those, and `engine.py` matches the
tree against the library.

The method is from Chen, Oakes and Tait, "A Location Data Annotation System for Personal Photograph Collections",
section 2. `content.py` adds the searches that its section 5 lists as beyond it.
"""
