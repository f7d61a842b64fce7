"""Line of sight along the ground, for the 2D view and for dark zones."""
