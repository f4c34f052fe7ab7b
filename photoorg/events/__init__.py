"""Events and trips from time and partly missing GPS (Cao, Luo, Kautz and Huang, section VI)."""
