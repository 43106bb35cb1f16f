"""A program can check books again and again."""

import subprocess
import sys

import pytest

SCRIPT = """
import gc, resource, turnto
from turnto.prove.symbolic import managers

def reserved():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) // 1024 for line in status if line.startswith("VmData"))

made, build = [], managers.BCDDManager
managers.BCDDManager = lambda *sizes: made.append(sizes) or build(*sizes)
resource.setrlimit(resource.RLIMIT_DATA, (2**32, 2**32))
gc.disable()  # Nothing may wait for the collector, which cannot see the diagrams' memory.
book, sizes = turnto.read("forest-contest"), []
for _ in range(20):
    turnto.check(book)
    sizes.append(reserved())
print(len(made), min(sizes[-3:]) - sizes[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.slow
def test_twenty_checks_under_a_data_limit_give_back_what_they_reserve():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    managers, megabytes = map(int, done.stdout.split())
    assert managers == 1 and megabytes < 150


CRAMPED = """
import psutil, resource, turnto
from turnto.prove.symbolic import managers

book = turnto.read("forest-contest")
most = psutil.Process().memory_info().data + 60_000_000
resource.setrlimit(resource.RLIMIT_DATA, (most, most))
print(turnto.check(book).undecided)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="limits the data segment")
def test_with_no_room_for_diagrams_a_check_leaves_questions_open_rather_than_abort():
    done = subprocess.run([sys.executable, "-c", CRAMPED], capture_output=True, text=True, check=True)
    assert int(done.stdout) > 0
