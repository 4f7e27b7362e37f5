"""The entropy metrics of Valverde-Albacete and Peláez-Moreno, and the triangle's coordinates."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from weka_metrics.arrays import Floats, ratio


class Coordinates(NamedTuple):
    """A place in the Entropy Triangle. The three sum to 1."""

    delta_h: float
    mi: float
    vi: float


@dataclass(frozen=True, eq=False)
class Entropies:
    """In bits, for the true class X and the predicted class Y, over k declared classes."""

    k: int
    mutual_information: Floats
    x_given_y: Floats
    y_given_x: Floats

    @classmethod
    def of(cls, actual: Floats, predicted: Floats, cells: Floats) -> Self:
        """From the weight of each true class, predicted class and cell. None has no entropy."""
        x, y, joint = _bits(actual), _bits(predicted), _bits(cells)
        # Rounding can leave a quantity that is zero just below it.
        shared, x_left, y_left = (np.maximum(h, 0.0) for h in (x + y - joint, joint - y, joint - x))
        return cls(actual.shape[-1], shared, x_left, y_left)

    @classmethod
    def from_metrics(
        cls, *, nit: float, transfer: float, remaining_perplexity: float, variation: float
    ) -> Self:
        """Back from the published metrics, which is all that a graph file holds."""
        shared, x_given_y = np.log2(np.array(transfer)), np.log2(np.array(remaining_perplexity))
        return cls(round(transfer / nit), shared, x_given_y, variation - x_given_y)

    @property
    def ema(self) -> Floats:
        """Entropy Modulated Accuracy, 2^−H(X|Y)."""
        return np.exp2(-self.x_given_y)

    @property
    def nit(self) -> Floats:
        """Normalized Information Transfer factor, 2^MI / k."""
        return self.information_transfer / self.k

    @property
    def class_perplexity(self) -> Floats:
        """2^H(X)."""
        return np.exp2(self.mutual_information + self.x_given_y)

    @property
    def remaining_perplexity(self) -> Floats:
        """2^H(X|Y)."""
        return np.exp2(self.x_given_y)

    @property
    def information_transfer(self) -> Floats:
        """2^MI."""
        return np.exp2(self.mutual_information)

    @property
    def variation_of_information(self) -> Floats:
        """H(X|Y) + H(Y|X)."""
        return self.x_given_y + self.y_given_x

    @property
    def joint(self) -> Coordinates:
        """(ΔH′, MI′, VI′) of the joint distribution."""
        return self._coordinates(self.variation_of_information / 2)

    @property
    def input_side(self) -> Coordinates:
        """The split point of the true class. Its ΔH′ is the data set's baseline."""
        return self._coordinates(self.x_given_y)

    @property
    def output_side(self) -> Coordinates:
        """The split point of the predicted class."""
        return self._coordinates(self.y_given_x)

    @property
    def mi(self) -> Floats:
        """MI′ of the joint distribution; likewise `vi` and `delta_h`."""
        return ratio(self.mutual_information, np.log2(self.k))

    @property
    def vi(self) -> Floats:
        return ratio(self.variation_of_information / 2, np.log2(self.k))

    @property
    def delta_h(self) -> Floats:
        return np.maximum(1 - self.mi - self.vi, 0.0)

    def _coordinates(self, unshared: Floats) -> Coordinates:
        mi, vi = float(self.mi), float(ratio(unshared, np.log2(self.k)))
        return Coordinates(max(1 - mi - vi, 0.0), mi, vi)


def _bits(weights: Floats) -> Floats:
    shares = ratio(weights, weights.sum(axis=-1, keepdims=True))
    shares = np.where(shares > 0, shares, 1.0)
    return np.asarray(0.0 - (shares * np.log2(shares)).sum(axis=-1))
