"""The compiler folds, inlines and narrows. Python, given the same rules, does none of that, and must agree."""

import random
from textwrap import indent

import pytest

from tests.playing import outcome, said, started

NAMES = ("a", "b", "c")


class Writer:
    """Rules that mean the same in both languages: no negative index, and every store kept in range by %."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.functions = []
        self.loops = 0

    def number(self, names, depth=2):
        rng = self.rng
        if depth == 0:
            return rng.choice([*names, *names, str(rng.randint(-3, 6))])

        def inner():
            return self.number(names, depth - 1)

        forms = [
            inner,
            lambda: f"({inner()} {rng.choice('+-*')} {inner()})",
            lambda: (
                f"({inner()} {rng.choice(['//', '%'])} {rng.choice(['3', '-2', f'(abs({inner()}) + 1)'])})"
            ),
            lambda: f"{rng.choice(['min', 'max'])}({inner()}, {inner()})",
            lambda: f"({inner()} if {self.test(names, depth - 1)} else {inner()})",
            lambda: f"({inner()} {rng.choice(['or', 'and'])} {inner()})",
            lambda: f"row[{inner()} % 3]",
            lambda: f"[4, -1, 2, 7][{inner()} % 4]",
            lambda: "{0: 5, 1: 2, 2: -4}[" + f"{inner()} % 3]",
            lambda: f"sum(v * {inner()} for v in row if v > {inner()})",
            lambda: f"max([{inner()}, {inner()}, {inner()}], key=lambda v: v % 3)",
            lambda: f"len([v for v in range(5) if v < {inner()}])",
            lambda: f"die() + {inner()}",
            *(lambda name=name: f"{name}({inner()})" for name in self.functions),
        ]
        return rng.choice(forms)()

    def test(self, names, depth=1):
        rng = self.rng
        left, right = self.number(names, depth), self.number(names, depth)
        if depth and rng.random() < 0.3:
            return f"({rng.choice(['', 'not '])}{self.test(names, 0)} {rng.choice(['and', 'or'])} {self.test(names)})"
        return rng.choice(
            [f"{left} {sign} {right}" for sign in ("<", "<=", "==", "!=", ">")]
            + [f"0 <= {left} < {right}", f"{left} in row", f"{left} not in range(2, 5)"]
        )

    def statement(self, names, depth):
        rng = self.rng
        target = rng.choice([name for name in names if not name.startswith("i")])

        def suite(more=()):
            return indent(self.suite([*names, *more], depth - 1), "    ")

        forms = [
            lambda: f"{target} = ({self.number(names)}) % 7 - 2",
            lambda: f"row[{rng.choice(names)} % 3] = ({rng.choice(names)} + die()) % 5",
            lambda: "a, b = b, a",
            lambda: f"say(f'{{({self.number(names)})}}')",
        ]
        if depth:
            self.loops += 1
            counter = f"i{self.loops}"
            forms += [
                lambda: (
                    f"if {self.test(names)}:\n{suite()}\nelif {self.test(names)}:\n{suite()}\nelse:\n{suite()}"
                ),
                lambda: (
                    f"for {counter} in {rng.choice(['range(2)', 'range(14)', 'range(a)', 'range(b, -2, -2)'])}:\n"
                    f"    if {self.test(names)}: {rng.choice(['break', 'continue'])}\n{suite([counter])}"
                ),
                lambda: f"{counter} = 3\nwhile {counter} > 0:\n    {counter} -= 1\n{suite([counter])}",
                lambda: (
                    f"match {self.number(names, 1)}:\n    case 0 | 1 if {self.test(names)}:\n"
                    f"{indent(suite(), '    ')}\n    case _:\n{indent(suite(), '    ')}"
                ),
            ]
        return rng.choice(forms)()

    def suite(self, names, depth):
        return "\n".join(self.statement(names, depth) for _ in range(self.rng.randint(1, 2)))

    def function(self, name):
        names = [*NAMES, "n"]
        body = (
            f"if {self.test(names)}: return n\n{self.suite(names, 1)}\nreturn ({self.number(names, 1)}) % 9"
        )
        text = f"def {name}(n):\n    GLOBAL\n{indent(body, '    ')}"
        self.functions.append(name)
        return text


@pytest.mark.parametrize("seed", range(80))
def test_rules_do_what_python_would(seed, write):
    writer = Writer(seed)
    setup = "\n".join(["a = die() - 1", "b = 2", "c = die()", "row = [1, 0, 3]", writer.function("f")])
    report = "say(f'{a} {b} {c} {row[0]} {row[1]} {row[2]}')"
    body = "\n".join([writer.suite(NAMES, 2), writer.suite(NAMES, 1), report])
    faces = [writer.rng.randint(1, 4) for _ in range(20_000)]
    expected, dice = [], iter(faces)
    exec(
        f"{setup}\n{body}".replace("GLOBAL", "global a, b, c"), {"say": expected.append, "die": dice.__next__}
    )

    setup = f'def die():\n    return roll("d4")\n{setup}'.replace("GLOBAL", "pass")
    game = started(write(f"```rules\n{setup}\n```\n\n## only\n```rules\n{body}\nwin()\n```\n"), rolls=faces)

    assert outcome(game) == "win"
    assert said(game) == expected
