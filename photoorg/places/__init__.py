"""Places: naming a position from gazetteers (Chen, Oakes and Tait, section 2), time zones and GPS tracks.

A gazetteer lists features: named points, such as towns and landmarks. The world's towns are built in. Landmarks come
from dumps, which are the files of GeoNames or of the NGA's GEOnet Names Server (GNS) that the user adds.
"""
