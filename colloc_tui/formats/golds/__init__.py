"""Gold standards and judgement files, from the cells that `tables` reads."""
