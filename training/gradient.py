"""Backpropagation through the network, and the Adam step."""

import numba
import numpy as np

from zole_bots.kernels.compiling import kernel
from zole_bots.kernels.network import NARROW, WIDE


@kernel
def learn(networks, gradients, thought, scratch, errors):
    """Add the direction that raises each option's rating by its error."""
    network, gradient = networks[thought.decision], gradients[thought.decision]
    narrow, wide = scratch.narrow, scratch.wide
    zero = np.float32(0)
    narrow[:] = 0
    for option in range(thought.option_count):
        error = np.float32(errors[option])
        for trait in thought.traits[option]:
            for unit in range(NARROW):
                gradient.traits[trait, unit] += error * max(thought.narrow[unit], zero)
            for unit in range(NARROW):
                narrow[unit] += error * network.traits[trait, unit]
    for unit in range(NARROW):
        narrow[unit] *= np.float32(thought.narrow[unit] > 0)
        gradient.bias[unit] += narrow[unit]
    for source in range(WIDE):
        strength, blame = thought.wide[source], zero
        if strength > 0:
            for unit in range(NARROW):
                gradient.hidden[source, unit] += strength * narrow[unit]
            for unit in range(NARROW):
                blame += narrow[unit] * network.hidden[source, unit]
        wide[source] = blame
    for index in range(thought.fact_count):
        fact = thought.facts[index]
        for unit in range(WIDE):
            gradient.facts[fact, unit] += wide[unit]


@numba.njit(fastmath=True, error_model="numpy")
def adam_step(weights, gradient, momentum, variance, step_size):
    """Move flat `weights` along `gradient`, and clear it."""
    f = np.float32
    step, keep = f(step_size), f(1 - 0.01 * step_size)
    for index in range(len(weights)):
        # The tiny terms keep unused weights' averages out of the slow subnormal range.
        slope = gradient[index] + f(1e-15)
        momentum[index] += f(0.1) * (slope - momentum[index])
        variance[index] += f(0.005) * (slope * slope - variance[index])
        move = momentum[index] / (np.sqrt(variance[index]) + f(1e-3))
        weights[index] = keep * weights[index] + step * move
        gradient[index] = 0
