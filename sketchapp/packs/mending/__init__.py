"""What the notations of nodes and connectors share: chiefly steps of grammar. This folder is no pack."""
