"""The scene, and painting it."""
