"""Menus, sheets and dialogs."""
