"""What the pen does on the canvas."""
