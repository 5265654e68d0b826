"""The sample study that `colloc-tui demo` opens."""
