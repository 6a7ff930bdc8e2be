"""From a reading to clean geometry and typed text. The ink itself is never changed."""
