"""What the window can show: a module for each screen."""
