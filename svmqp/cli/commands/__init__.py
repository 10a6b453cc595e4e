"""One file per command, named after it, with a function `command`."""
