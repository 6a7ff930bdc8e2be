"""The text editor: its model, its layout, and the field that shows it and takes events."""
