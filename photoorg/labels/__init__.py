"""Labels: scenes for photos and one label for an event, from one joint model. `annotate.py` is the entry point.

"The paper" in this package, with its equations, is Cao, Luo, Kautz and Huang, "Image Annotation Within the Context of
Personal Photo Collections Using Hierarchical Event and Scene Models", sections V to VII.
"""
