"""Steps of grammar that notations of nodes and connectors share. This folder is no pack."""
