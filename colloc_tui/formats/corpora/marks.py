"""Classes of characters in prose, by their Unicode properties, as patterns for Polars."""

# With combining marks and joiners. ALetter adds signs such as the Hebrew geresh.
LETTER = r"[\w\p{Word_Break=ALetter}--\p{Pc}]"
LOWER = r"\p{Sentence_Break=Lower}"
UPPER = r"\p{Sentence_Break=Upper}"
# Soft hyphens, marks of direction and the like.
INVISIBLE = r"\p{Word_Break=Format}"
# Brackets and quotation marks. Which of them close differs from language to language.
ENCLOSING = r"[\p{Sentence_Break=Close}\p{Cf}]"
CLOSING = r"[\p{Pe}\p{Pf}]"

FULL_STOP = r"\p{Sentence_Break=ATerm}"
STOP = r"[\p{Sentence_Terminal}…]"
# The stops that also stand inside sentences: after an abbreviation, a cry or a pause.
WEAK_STOP = rf"[{FULL_STOP}!?…]"
STRONG_STOP = rf"[{STOP}--{WEAK_STOP}]"
# Stops, commas, colons and their like.
PUNCTUATION = r"[\p{Terminal_Punctuation}…]"

STARTS_LOWER = rf"^[^\p{{L}}\p{{N}}]*{LOWER}"
ENDS_IN_STOP = rf"{STOP}{ENCLOSING}*$"
