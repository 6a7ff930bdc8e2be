"""Pen, finger and mouse input from each system, behind one interface."""
