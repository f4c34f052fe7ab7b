"""Labels: scenes for photos and one label for an event, from one joint model (Cao et al., V-VII)."""
