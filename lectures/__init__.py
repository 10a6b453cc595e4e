"""The course: its pages, and in `hooks` the code that runs them."""
