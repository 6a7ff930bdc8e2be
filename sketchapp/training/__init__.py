"""The seeded recipes that rebuild the bundled models. They need the `train` extra."""
