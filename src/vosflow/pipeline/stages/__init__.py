"""One module per stage. A stage is redone when its module, or one that it imports, changes."""
