"""Collecting, labelling and comparing: the tools for building and proving a recogniser."""
