"""Places: naming a position from gazetteers (Chen, Oakes and Tait, section 2), zones and tracks."""
