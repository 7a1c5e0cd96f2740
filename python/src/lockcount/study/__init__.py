"""What papers do after counting: sets the patterns that people chose against all that they could choose.

- `compare` gives the shares of a feature in a study, beside those that chance would give.
- `Model` is a Markov model of a study, which guesses patterns from the likeliest down.
- `guessing_entropy` says in bits how well a distribution resists guessing.
"""

from lockcount.study._compare import compare
from lockcount.study._entropy import guessing_entropy
from lockcount.study._model import Model

__all__ = ["Model", "compare", "guessing_entropy"]
