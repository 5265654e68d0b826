"""First step of remaking the sample: parse its texts to CoNLL-U. See README.md."""

import argparse
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

import spacy
from spacy.tokens import Doc


def read(path: Path) -> str:
    # A few of the older files are Latin-1; their rare accents are of no weight here.
    return path.read_text("utf-8", errors="replace")


def prose(paths: Iterable[Path]) -> Iterator[str]:
    splitter = spacy.blank("en")
    splitter.add_pipe("sentencizer")
    for path in sorted(paths):
        for paragraph in splitter.pipe(re.split(r"\n\s*\n", read(path))):
            yield from (sentence.text for sentence in paragraph.sents)


def framenet(corpora: Path) -> Iterator[str]:
    for folder in ("fulltext", "lu"):
        for path in sorted((corpora / "framenet_v17" / folder).glob("*.xml")):
            for element in ElementTree.parse(path).iterfind(".//{*}sentence/{*}text"):
                yield element.text or ""


def american(corpora: Path) -> Iterator[str]:
    for path in sorted((corpora / "masc_tagged").glob("*/*.txt")):
        for line in read(path).splitlines():
            yield " ".join(tagged.rpartition("_")[0] for tagged in line.split())
    for speeches in ("state_union", "inaugural"):
        yield from prose((corpora / speeches).glob("[0-9]*.txt"))
    for path in sorted((corpora / "movie_reviews").glob("*/*.txt")):
        yield from read(path).splitlines()


def gutenberg(corpora: Path) -> Iterator[str]:
    return prose((corpora / "gutenberg").glob("*.txt"))


def conllu(sentence: Doc) -> str:
    lines = []
    for token in sentence:
        head = 0 if token.head == token else token.head.i + 1
        word = (token.i + 1, token.text, token.lemma_, token.pos_, token.tag_, "_")
        lines.append("\t".join(map(str, (*word, head, token.dep_.lower(), "_", "_"))))
    return "\n".join(lines) + "\n\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    parser.add_argument("parsed", type=Path, help="the folder to write to")
    arguments = parser.parse_args()
    arguments.parsed.mkdir(parents=True, exist_ok=True)
    model = spacy.load("en_core_web_sm", exclude=["ner"])
    for source in (framenet, american, gutenberg):
        spaced = (" ".join(text.split()) for text in source(arguments.nltk_data / "corpora"))
        distinct = dict.fromkeys(filter(None, spaced))
        with (arguments.parsed / f"{source.__name__}.conllu").open("w", encoding="utf-8") as out:
            out.writelines(map(conllu, model.pipe(distinct, batch_size=128)))


if __name__ == "__main__":
    main()
