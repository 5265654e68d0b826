"""The jobs as Python calls. The commands and the explorer are built on them."""
