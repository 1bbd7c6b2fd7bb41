"""What `scripts/docs` needs to build the docs as a site: Sphinx's settings, and the reference."""
