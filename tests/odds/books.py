"""Books that press on the folding of dice, and on loops."""

import random


def rules_book(setup, rules):
    return f"```rules\n{setup}\n```\n\n## start\n```rules\n{rules}\n```\n"


def dice_book(seed):
    """A few rolls, which are tested in many ways against scores that change in between."""
    rng = random.Random(seed)

    def dice():
        return f'roll("{rng.choice(["d6", "2d3", "d4", "3d3kh2", "z5", "2d4kl1", "d3-d3"])}")'

    def amount():
        return rng.choice(["luck", "luck + 1", "3", "4", "life", "5 - luck", "2 * life", "marks[luck % 2]"])

    def result():
        return rng.choice(
            [
                "a",
                "a",
                "b",
                "a - b",
                "a + b",
                "b - luck",
                "2 * a",
                "-a + 6",
                "a // 2",
                "a % 2 + b",
                "(life if a > 2 else luck)",
            ]
        )

    def test():
        sides = [rng.choice([result, result, dice])(), rng.choice([amount, amount, result])()]
        rng.shuffle(sides)
        return f"{sides[0]} {rng.choice(['<', '<=', '==', '!=', '>', '>='])} {sides[1]}"

    def effect():
        return rng.choice(
            [
                "luck -= 1",
                "life -= 1",
                "luck += 1",
                "win()",
                "marks[luck % 2] = life",
                "life -= a % 2",
                "pass",
            ]
        )

    def step():
        return rng.choice(
            [
                f"if {test()}: {effect()}",
                f"if {test()}: {effect()}\n    elif {test()}: {effect()}",
                f"flag = {test()}\n    {effect()}\n    if flag: {effect()}",
                f"if choose([True, False]): {effect()}",
                effect(),
            ]
        )

    body = [
        f"a = {dice()} + {rng.choice(['0', 'luck', '1'])}",
        rng.choice(["pass", "luck -= 1"]),
        f"b = {dice()}",
    ]
    body += [step() for _ in range(rng.randint(1, 3))]
    setup = 'life = stat("Life", start=3, high=3, dies="Dead.")\nluck = stat("Luck", start=3, high=4)\nmarks = [1, 2]'
    lines = "\n    ".join(body)
    return rules_book(
        setup,
        f"turn: range(4) = 0\nwhile turn < 3:\n    turn += 1\n    {lines}\nif luck > life: win()\nlose()",
    )


def maze_book(seed, size=12):
    """Rooms with ways to and fro, which are full of ties, circles and slow ways out."""
    rng = random.Random(seed)

    def room():
        return f"r{rng.randrange(size)}"

    parts = []
    for number in range(size):
        parts.append(f"## r{number}\n")
        for _ in range(rng.randint(1, 3)):
            risk = rng.choice(
                [
                    "",
                    "",
                    f"`if chance(50): goto({room()})`",
                    f"`if chance(1, of=3): goto({room()})`",
                    f"`if chance(1, of={rng.choice([2, 7, 10**6])}): goto(gamble{rng.randrange(3)})`",
                    f"`if chance(1, of={rng.choice([5, 10**6])}): lose()`",
                ]
            )
            parts.append(f"- [On](#{room()}) {risk}")
        parts.append("")
    for number in range(3):
        parts.append(f"## gamble{number}\n`if chance({rng.randint(1, 99)}): win()` `lose()`\n")
    return "\n".join(parts)
