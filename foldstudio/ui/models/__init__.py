"""What the window knows and decides, free of Qt."""
