"""The pretrained models: their table, and getting them onto this computer."""
