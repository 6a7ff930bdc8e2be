"""Reading lines of handwriting."""
