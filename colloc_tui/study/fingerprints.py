"""What tells one data frame from another."""

import hashlib

import polars as pl


def fingerprint(frame: pl.DataFrame) -> object:
    digest = hashlib.sha256(frame.write_csv(quote_style="non_numeric").encode())
    return str(frame.schema), digest.hexdigest()
