"""The app. Only window.py and input/sdl.py use pygame; the rest takes events and the time as arguments."""
