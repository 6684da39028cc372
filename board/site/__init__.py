"""The community's own site: its name and look, its pages, and the forms that set them."""
