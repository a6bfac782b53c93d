"""Line mode: the whole game as sentences and typed commands."""
