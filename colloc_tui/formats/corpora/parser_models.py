"""Finding a spaCy model, which is quick, and loading it, which is not."""

import json
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from colloc_tui.errors import InputError

# Named entities and text categories take time, and are never counted.
_UNUSED = ["ner", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel"]


def model_identity(model: str) -> list[str]:
    """All that tells one parser from another. Imports neither spaCy nor the model."""
    try:
        spacy_version = version("spacy")
    except PackageNotFoundError:
        raise InputError(
            "`parser` needs spaCy. Install it beside colloc-tui: pip install spacy"
        ) from None
    package = _package_folder(model)
    folder = package or Path(model)
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        identity = [spacy_version, *(str(meta[key]) for key in ("lang", "name", "version"))]
        if not package:
            # A model of one's own keeps its name and version when it is trained again.
            stats = [path.stat() for path in sorted(folder.rglob("*")) if path.is_file()]
            identity += [f"{stat.st_size} {stat.st_mtime_ns}" for stat in stats]
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(
            f"'{model}' is neither an installed spaCy model nor the folder of one. Check the "
            f"name, or install it with: python -m spacy download {model}"
        ) from None
    return identity


def load_model(model: str) -> Any:
    try:
        import spacy  # optional, and slow to import

        pipeline = spacy.load(model, exclude=_UNUSED)
    except (ImportError, OSError, ValueError) as error:
        raise InputError(
            f"spaCy cannot load '{model}': {error}\nSee: python -m spacy validate"
        ) from error
    if not {"parser", "senter", "sentencizer"} & set(pipeline.pipe_names):
        pipeline.add_pipe("sentencizer")
    return pipeline


def _package_folder(model: str) -> Path | None:
    # A dotted name would make `find_spec` import a package.
    spec = find_spec(model) if model.isidentifier() else None
    return Path(spec.origin).parent if spec and spec.origin else None
