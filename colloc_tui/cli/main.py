"""The commands and their help. Their work is imported on use, so that `--help` answers at once."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from colloc_tui.arguments import not_text
from colloc_tui.cli import flags, process
from colloc_tui.cli.messages import tell
from colloc_tui.cli.stopping import Stopped, leave
from colloc_tui.errors import InputError
from colloc_tui.version import VERSION
from colloc_tui.views.catalog import VIEWS

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_VIEWS = "\b\nViews:\n" + "\n".join(f"  {name:<16}{view.help}" for name, view in VIEWS.items())
_CHARTS = f"Views with a chart: {', '.join(name for name in VIEWS if VIEWS[name].has_chart)}."
_target = click.argument("target", nargs=-1, required=True, type=flags.FILE)
_mouse = click.option(
    "--mouse/--no-mouse",
    default=True,
    envvar="COLLOC_TUI_MOUSE",
    help="Without it, the terminal can select text.",
)
_gold = click.option(
    "--gold", type=flags.FILE, multiple=True, help="A gold standard. Can be repeated."
)
_judge = click.option("--judge", metavar="NAME", help="Who judges. Default: your login name.")
_printing = flags.together(flags.output, flags.ascii, flags.reading, flags.jobs)
_table = flags.together(flags.show, flags.title)


class _Commands(click.Group):
    """Whatever is not a command is something to explore."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, "-h", "--help", "--version"):
            if args[0].isalpha() and not Path(args[0]).exists() and not ctx.resilient_parsing:
                raise InputError.unknown("command or file", args[0], self.commands)
            args = ["explore", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, "file")]


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="colloc-tui", message="%(prog)s %(version)s")
def main() -> None:
    """Find out which measure, corpus, context and threshold finds your collocations best.

    \b
    colloc-tui demo                          explore the sample study
    colloc-tui results/                      explore a results folder
    colloc-tui table.tsv --gold gold.tsv     build a table, corpus or study, and explore it
    """


@main.command(short_help="Open the explorer (the default command).")
@_target
@flags.together(flags.selecting, flags.sizes, flags.ascii, _mouse, flags.reading, flags.jobs)
@flags.together(flags.concordance, flags.of_options("seed"), _judge)
def explore(**options: Any) -> None:
    """Explore TARGET: a results folder, or a study, table or corpus, built into the cache first."""
    from colloc_tui.cli.exploring import explore

    explore(**options)


@main.command()
@flags.together(flags.selecting, flags.sizes, flags.ascii, _mouse, _judge, flags.jobs)
def demo(**options: Any) -> None:
    """Explore the sample study."""
    from colloc_tui.cli.exploring import explore

    explore(target=(Path("demo"),), sample=True, **options)


@main.command(short_help="Evaluate a study, table or corpus into a results folder.")
@_target
@click.option("-o", "--output", type=flags.FILE, required=True, help="The results folder.")
@_gold
@click.option("--context", multiple=True, metavar="LIST", help="Such as syntactic,L5/R5.")
@flags.together(flags.threshold, flags.measure, flags.formula, flags.reading, flags.jobs)
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
@click.option("--fresh", is_flag=True, help="Redo everything, not only what has changed.")
def build(**options: Any) -> None:
    """Evaluate TARGET (a study file, a table, corpus files, or `demo`) into a results folder."""
    from colloc_tui.cli.building import build

    build(**options)


@main.command(short_help="Show how each file is read, without building anything.")
@_target
@_gold
@flags.together(flags.formula, flags.reading, flags.output, flags.ascii, flags.jobs)
def check(**options: Any) -> None:
    """Show how TARGET is read: columns and their roles, first rows, and what is set aside."""
    from colloc_tui.cli.checking import check

    check(**options)


@main.command(epilog=_VIEWS)
@_target
@click.option("--view", metavar="NAME", help="See below. Default: settings.")
@flags.together(
    flags.selecting, flags.output, _table, flags.viewing, flags.concordance, flags.ascii
)
@flags.together(flags.reading, flags.jobs)
def report(**options: Any) -> None:
    """Print a row for each setting, or the table of any view.

    With -o FILE.html and no --view, write a page on the whole study.
    """
    from colloc_tui.cli.reporting import report

    report(**options)


@main.command()
@_target
@click.option("-n", "--n", default="100", show_default=True, help="How many rows, or `all`.")
@flags.together(flags.selecting, flags.of_options("filter"), flags.start, _table, _printing)
def nbest(**options: Any) -> None:
    """Print the n best candidates of one setting."""
    from colloc_tui.cli.reporting import report

    report(view="list", **options)


@main.command()
@_target
@click.argument("word")
@click.option("-n", "--n", help="How many of each relation, or `all`. Default: 15.")
@flags.together(flags.selecting, flags.of_options("examples", "function_words", "filter"))
@flags.together(flags.concordance, _table, _printing)
def word(**options: Any) -> None:
    """Print the collocates of WORD, by relation or side."""
    from colloc_tui.cli.words import word

    word(**options)


@main.command()
@_target
@click.argument("word", metavar="NODE")
@click.argument("collocate")
@click.option("-n", "--n", default="all", show_default=True, help="How many lines.")
@click.option("--sort", type=click.Choice(["left", "right"]), help="By the words on this side.")
@click.option("--whole", is_flag=True, help="Whole sentences on a terminal too, as in a file.")
@flags.together(flags.corpus, flags.context, flags.of_options("relation", "filter"))
@flags.together(flags.concordance, _table, _printing)
def concordance(**options: Any) -> None:
    """Print a corpus line for each time that NODE and COLLOCATE occur together."""
    from colloc_tui.cli.words import concordance

    concordance(**options)


@main.command(short_help="Write a sheet of pairs to judge.")
@_target
@click.option("-n", "--n", default="1000", show_default=True, help="How many pairs.")
@flags.together(flags.selecting, flags.of_options("queue", "top", "seed", "filter"), flags.start)
@flags.together(flags.concordance, _printing)
def judge(**options: Any) -> None:
    """Write a blind sheet of pairs to judge, to -o FILE.xlsx or FILE.csv.

    Once its column tp is filled in, --judgements FILE reads it.
    """
    from colloc_tui.cli.reporting import report

    report(view="sheet", show=(), title=True, **options)


@main.command()
@_target
@flags.together(flags.sizes, flags.selecting, flags.of_options("along", "figure"))
@flags.together(flags.of_options("replicates", "seed"), _table, _printing)
def significance(**options: Any) -> None:
    """Test whether measures, contexts, corpora or thresholds differ."""
    from colloc_tui.cli.reporting import report

    report(view="significance", **options)


@main.command()
@_target
@flags.together(
    flags.selecting, flags.of_options("figure", "replicates", "seed"), _table, _printing
)
def verdict(**options: Any) -> None:
    """Say which setting to use, and how sure that is.

    With --format or -o, give a row for each gold standard too.
    """
    from colloc_tui.cli.reporting import verdict

    verdict(**options)


@main.command()
@_target
@click.option("--figure", metavar="LIST", help="Those to define: ap50, ap, map, best_f1.")
@flags.together(flags.selecting, flags.of_options("replicates", "seed"))
@click.option("--format", type=click.Choice(flags.FOR_TEXT), help="Default: text.")
@click.option("-o", "--output", type=flags.FILE, help="A .txt, .md, .tex or .html file.")
@flags.together(flags.force, flags.ascii, flags.reading, flags.jobs)
def methods(**options: Any) -> None:
    """Describe the study for a paper's section on methods."""
    from colloc_tui.cli.reporting import methods

    methods(**options)


@main.command(short_help="List likely collocates of words that a gold standard lacks.")
@_target
@click.option("--gold", metavar="NAME|FILE", help="The gold standard to learn from.")
@click.option("-n", "--n", type=click.IntRange(1), default=20, help="For each word. Default: 20.")
@click.option("--corpus", metavar="NAME", help="Default: the study's first.")
@click.option("--context", metavar="NAME", help="Of the collocates and their f. Default: L5/R5.")
@_printing
def suggest(**options: Any) -> None:
    """Train on a whole gold standard, and list the best collocates of the words in --nodes."""
    from colloc_tui.cli.building import suggest

    suggest(**options)


@main.command(epilog=_CHARTS)
@_target
@click.option("--view", default="curves", metavar="NAME", help="See below.")
@click.option("-o", "--output", type=flags.FILE, help="An .svg, .pdf or .png file.")
@flags.force
@click.option("--size", metavar="SIZE", help="Of the file: 8cm, 8x6cm or 3.3x2.5in. Default: 16cm.")
@flags.title
@click.option("--width", type=click.IntRange(20, 1000), help="In characters.")
@click.option("--height", type=click.IntRange(6, 500), default=24, help="In lines.")
@flags.together(flags.selecting, flags.viewing, flags.ascii, flags.reading, flags.jobs)
def plot(**options: Any) -> None:
    """Draw a view's chart, in the terminal or for print.

    With -o, its caption is printed.
    """
    from colloc_tui.cli.reporting import plot

    plot(**options)


@main.command()
@click.argument("files", nargs=-1, required=True, type=flags.FILE)
@click.option("--context", multiple=True, default=["L5/R5"], metavar="LIST", help="Default: L5/R5.")
@flags.formula
@flags.together(flags.encoding, flags.corpus_reading, flags.output, flags.ascii, flags.jobs)
def count(**options: Any) -> None:
    """Count the candidates of a corpus in some contexts."""
    from colloc_tui.cli.building import count

    count(**options)


@main.command()
@click.argument("table", type=flags.FILE)
@flags.formula
@flags.together(flags.measure, flags.encoding, flags.table_reading, flags.output, flags.ascii)
@flags.jobs
def score(**options: Any) -> None:
    """Add a column for each measure to a table."""
    from colloc_tui.cli.building import score

    score(**options)


@main.command()
@flags.together(flags.output, flags.ascii)
def measures(**options: Any) -> None:
    """List the built-in measures."""
    from colloc_tui.cli.reporting import measures

    measures(**options)


@main.command(short_help="Show what the cache holds, or clear it.")
@click.option("--clear", is_flag=True, help="Delete all that no running job uses.")
@click.option("--limit", metavar="SIZE", help="From now on, keep at most this much, such as 50GB.")
@flags.together(flags.output, flags.ascii)
def cache(**options: Any) -> None:
    """Show the tokens, parses and results that are kept so that no work is done twice."""
    from colloc_tui.cli.caching import cache

    cache(**options)


def run() -> None:
    try:
        process.prepare()
        leave(_status())
    except Stopped as stop:
        leave(stop.status)
    except (click.Abort, KeyboardInterrupt):
        leave(130)


def _status() -> int:
    try:
        main(process.arguments(), prog_name="colloc-tui", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        # The message may quote an argument, with whatever bytes that has.
        text = io.StringIO()
        error.show(text)
        tell(text.getvalue().rstrip())
        return error.exit_code
    except (BrokenPipeError, SystemExit) as error:
        # click and Rich exit by themselves: after a completion, or at a broken pipe.
        return 0 if isinstance(error, SystemExit) and not error.code else 1
    except UnicodeEncodeError as error:
        tell(f"Error: {not_text(error.object)}")
        return 2
    except (InputError, OSError, MemoryError) as error:
        tell(f"Error: {str(error) or 'out of memory. Use fewer --jobs, or fewer nodes.'}")
        return 2
    return 0
