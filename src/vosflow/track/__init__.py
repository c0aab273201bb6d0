"""Our own method: motion selects the object, and SAM 2 follows it. Nothing is trained."""
