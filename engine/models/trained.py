"""A speaker's trained model, as plain arrays that can be stored."""

import numpy as np

Model = dict[str, np.ndarray]
"""Empty where the speaker's recordings do not cover the band."""
