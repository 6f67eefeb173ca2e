"""Networks, from their ONNX files."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias, TypeVar, Unpack

from numpy.typing import ArrayLike

from . import _native
from ._arrays import Raw, to_raw
from ._options import Config, Options, Path, machine, start
from ._outcome import conclude
from ._results import Run
from ._watcher import ShowProgress, Watcher

T = TypeVar("T")

# A model with only one input needs no name for it.
Arrays: TypeAlias = Mapping[str, ArrayLike] | ArrayLike | None
Shapes: TypeAlias = Mapping[str, Sequence[int]] | Sequence[int] | None


class Network:
    """A model that is compiled once, for one machine and one shape of each input, and can be run many times.

    Args:
        model: The ONNX file.
        inputs: Arrays by name, or one array for a model with one input. They fix the shapes. By default they are
            random.
        shapes: The shapes of random inputs that have free sizes.
        calibration: Samples, stacked along the first axis, from which the network is quantised for an int8 unit. By
            default, the inputs.
        seed: That of random inputs.
        config: The machine.
        progress: See `Options`.
    """

    def __init__(
        self,
        model: Path,
        inputs: Arrays = None,
        *,
        shapes: Shapes = None,
        calibration: Arrays = None,
        seed: int = 0,
        config: Config = None,
        progress: ShowProgress = None,
    ) -> None:
        self._machine = machine(config)
        with Watcher(progress) as watcher:
            self._network = _native.Network(
                self._machine, watcher, model, _arrays(inputs), _named(shapes), _arrays(calibration), seed
            )

    @property
    def output_names(self) -> list[str]:
        """The names of the outputs, in the model's order."""
        return self._network.outputs()

    @property
    def layer_names(self) -> list[str]:
        """The names of the layers, in the order in which they run."""
        return self._network.layers()

    def run(self, inputs: Arrays = None, **options: Unpack[Options]) -> Run:
        """Runs on `inputs`, or else on those that it was compiled with, and checks against a float reference.

        Returns:
            A run whose `outputs` have the model's names, types and shapes, and whose report has `layers`.
        """
        simulation, watcher = start(self._machine, options)
        with watcher:
            outcome = self._network.run(simulation, watcher, None if inputs is None else _arrays(inputs))
        return conclude(outcome, watcher)


def infer(
    model: Path,
    inputs: Arrays = None,
    *,
    shapes: Shapes = None,
    calibration: Arrays = None,
    seed: int = 0,
    config: Config = None,
    **options: Unpack[Options],
) -> Run:
    """Compiles a `Network` and runs it once."""
    # Wrong options are refused before the time goes into compiling.
    start(machine(config), options)
    progress = options.get("progress")
    network = Network(
        model, inputs, shapes=shapes, calibration=calibration, seed=seed, config=config, progress=progress
    )
    return network.run(**options)


def _named(given: Mapping[str, T] | T | None) -> list[tuple[str, T]]:
    if isinstance(given, Mapping):
        return list(given.items())
    return [] if given is None else [("", given)]


def _arrays(given: Arrays) -> list[tuple[str, Raw]]:
    named: list[tuple[str, ArrayLike]] = _named(given)
    return [(name, to_raw(values)) for name, values in named]
