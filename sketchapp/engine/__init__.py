"""A pack at work: loaded with all that it has learnt, called directly or from the recogniser thread."""
