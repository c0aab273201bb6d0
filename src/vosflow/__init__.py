"""Find the moving object in a video with no annotation."""
