"""The book's bounds, one formula for each result.

The objective is the mean loss plus (λ/2) ‖f‖². Stability is under replacement unless deletion
is named. Arguments may be arrays, which broadcast.
"""

from algostab.bounds import (
    _average,
    _bagging,
    _concentration,
    _convexity,
    _deletion,
    _kernel_machines,
    _learnability,
    _privacy,
    _refits,
    _regularization,
    _sgd,
    _sharper,
)
from algostab.bounds._average import *  # noqa: F403
from algostab.bounds._bagging import *  # noqa: F403
from algostab.bounds._concentration import *  # noqa: F403
from algostab.bounds._convexity import *  # noqa: F403
from algostab.bounds._deletion import *  # noqa: F403
from algostab.bounds._kernel_machines import *  # noqa: F403
from algostab.bounds._learnability import *  # noqa: F403
from algostab.bounds._privacy import *  # noqa: F403
from algostab.bounds._refits import *  # noqa: F403
from algostab.bounds._regularization import *  # noqa: F403
from algostab.bounds._sgd import *  # noqa: F403
from algostab.bounds._sharper import *  # noqa: F403

__all__: list[str] = []
__all__ += _concentration.__all__
__all__ += _regularization.__all__
__all__ += _kernel_machines.__all__
__all__ += _deletion.__all__
__all__ += _convexity.__all__
__all__ += _average.__all__
__all__ += _sharper.__all__
__all__ += _sgd.__all__
__all__ += _bagging.__all__
__all__ += _privacy.__all__
__all__ += _refits.__all__
__all__ += _learnability.__all__
