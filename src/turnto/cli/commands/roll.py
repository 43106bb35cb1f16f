"""`turnto roll`"""

import secrets
from pathlib import Path

import click

from turnto.cli.options import output_option, print_json, text_width
from turnto.compile.syntax.dice_in_rules import EXPLOSIONS
from turnto.files import write_atomically
from turnto.odds.dice.roller_notation import dice_expressions
from turnto.odds.dice.rolling import rolled
from turnto.odds.dice.ways import odds_of
from turnto.play.dice import Dice, seeded
from turnto.report.scores.dice import comparison_text, odds_json, odds_text, roll_json, roll_text, spread
from turnto.report.scores.files import chances_file, check_output


@click.command()
@click.argument("dice", nargs=-1, required=True)
@click.option("--odds", is_flag=True, help="Give the exact odds of every result, instead of rolling.")
@output_option("Write the odds as .csv, or as one chart in .svg or .png.")
@click.option(
    "--explosions",
    type=click.IntRange(0, 100),
    default=EXPLOSIONS,
    show_default=True,
    metavar="N",
    help="How often in a row a die may explode.",
)
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same roll.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    dice: tuple[str, ...], odds: bool, output: Path | None, explosions: int, seed: int | None, as_json: bool
) -> None:
    """Roll dice, or give their odds.

    DICE is like 2d6+1, 4d6kh3 (keep the highest three), "3d6!" (sixes explode), 2d6ro1 (reroll ones, once),
    "5d10cs>=8" (count successes), 4dF, 2d10/2 (rounded down), "max(d8, d6)" or "2d6 <= 8".
    Give several to compare them.
    """
    check_output(output)
    expressions = dice_expressions(" ".join(dice), explosions)
    is_one = len(expressions) == 1
    if odds or output:
        every = list(map(odds_of, expressions))
        if as_json:
            figures = list(map(odds_json, expressions, every))
        elif is_one:
            text = odds_text(expressions[0], every[0])
        else:
            text = comparison_text(expressions, every, text_width())
        if output:
            series = {one.text: spread(own).chances for one, own in zip(expressions, every, strict=True)}
            write_atomically(output, chances_file(output, series, "", "result"))
    else:
        luck = Dice(seeded(secrets.randbits(53) if seed is None else seed))
        rolls = [(one, *rolled(one, luck)) for one in expressions]
        figures, text = [roll_json(*roll) for roll in rolls], "\n".join(roll_text(*roll) for roll in rolls)
    if as_json:
        print_json(figures[0] if is_one else {"expressions": figures})
    else:
        click.echo(text)
