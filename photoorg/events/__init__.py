"""Events and trips from time and partly missing GPS.

"The paper" in this package is Cao, Luo, Kautz and Huang, "Image Annotation Within the Context of Personal Photo
Collections Using Hierarchical Event and Scene Models", section VI. Positions are points in space, from `geo.to_points`.
"""
