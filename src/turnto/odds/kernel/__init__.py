"""The solver's inner loops, compiled once by Numba and the same for every game."""
