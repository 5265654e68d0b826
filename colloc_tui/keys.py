"""The names of files that are made from other things."""

import hashlib
from typing import Any

import msgspec
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.version import VERSION


def not_utf8(error: UnicodeEncodeError) -> InputError:
    return InputError(f"The name {error.object!a} is not UTF-8. Rename the file or folder.")


def digest_of(*inputs: Any) -> str:
    try:
        encoded = msgspec.json.encode(inputs, enc_hook=str, order="deterministic")
    except UnicodeEncodeError as error:
        raise not_utf8(error) from None
    return hashlib.blake2b(encoded, digest_size=12).hexdigest()


def fingerprint(frame: pl.DataFrame) -> object:
    """Stands for a data frame's content among the inputs of a key."""
    digest = hashlib.sha256(frame.write_csv(quote_style="non_numeric").encode())
    return str(frame.schema), digest.hexdigest()


def key_of(*inputs: Any) -> str:
    """Names the files that this release makes from these inputs. Such files never change."""
    return digest_of(VERSION, *inputs)
