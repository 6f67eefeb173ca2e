"""Trains a small convolutional network on Fashion-MNIST, and writes fashion.onnx and shirt.npy.

Fashion-MNIST is by Han Xiao, Kashif Rasul and Roland Vollgraf of Zalando Research, under the MIT License.
"""

import argparse
import gzip
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from builder import Builder, Floats

CLASSES = ["T-shirt", "trousers", "pullover", "dress", "coat", "sandal", "shirt", "trainer", "bag", "ankle boot"]
SHAPES = {"conv1": (16, 1, 3, 3), "conv2": (32, 16, 3, 3), "conv3": (32, 32, 3, 3), "fc": (10, 32 * 7 * 7)}
BATCH, RATE = 64, 0.004

Weights = dict[str, Floats]
# A layer gives its result, and what turns the gradient of that into the gradient of its input. Images are NHWC.
Backward = Callable[[Floats], Floats]
Layer = tuple[Floats, Backward]


def read(folder: Path, part: str) -> tuple[Floats, NDArray[np.uint8]]:
    """The images, from 0 to 1, and their labels."""
    images, labels = (
        np.frombuffer(gzip.decompress((folder / f"{part}-{name}-ubyte.gz").read_bytes()), np.uint8, offset=header)
        for name, header in [("images-idx3", 16), ("labels-idx1", 8)]
    )
    return np.divide(images, 255, dtype=np.float32).reshape(-1, 28, 28, 1), labels


def patches(x: Floats) -> Floats:
    """A row for each pixel, with its 3x3 neighbourhood."""
    windows = sliding_window_view(np.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)]), (3, 3), axis=(1, 2))
    return windows.transpose(0, 1, 2, 4, 5, 3).reshape(-1, 9 * x.shape[3])


def conv(x: Floats, name: str, weights: Weights, gradients: Weights) -> Layer:
    rows, kernels = patches(x), weights[f"{name}.weight"]

    def backward(dy: Floats) -> Floats:
        by_pixel = dy.reshape(len(rows), -1)
        gradients[f"{name}.weight"] = (by_pixel.T @ rows).reshape(len(kernels), 3, 3, -1).transpose(0, 3, 1, 2)
        gradients[f"{name}.bias"] = by_pixel.sum(axis=0)
        if x.shape[3] == 1:  # Nothing needs the gradient of the images.
            return dy
        return (patches(dy) @ kernels[:, :, ::-1, ::-1].transpose(2, 3, 0, 1).reshape(-1, x.shape[3])).reshape(x.shape)

    y = rows @ kernels.transpose(2, 3, 1, 0).reshape(-1, len(kernels)) + weights[f"{name}.bias"]
    return y.reshape(*x.shape[:3], -1), backward


def relu_pool(x: Floats) -> Layer:
    squares = x.reshape(len(x), x.shape[1] // 2, 2, x.shape[2] // 2, 2, -1)
    y = squares.max(axis=(2, 4), keepdims=True)
    return np.maximum(y, 0).squeeze((2, 4)), lambda dy: ((squares == y) * (dy.reshape(y.shape) * (y > 0))).reshape(
        x.shape
    )


def residual(x: Floats, name: str, weights: Weights, gradients: Weights) -> Layer:
    branch, through_branch = conv(x, name, weights, gradients)
    y = np.maximum(x + branch, 0)
    return y, lambda dy: dy * (y > 0) + through_branch(dy * (y > 0))


def linear(x: Floats, name: str, weights: Weights, gradients: Weights) -> Layer:
    planes, matrix = x.transpose(0, 3, 1, 2), weights[f"{name}.weight"]
    rows = planes.reshape(len(x), -1)

    def backward(dy: Floats) -> Floats:
        gradients[f"{name}.weight"], gradients[f"{name}.bias"] = dy.T @ rows, dy.sum(axis=0)
        return (dy @ matrix).reshape(planes.shape).transpose(0, 2, 3, 1)

    return rows @ matrix.T + weights[f"{name}.bias"], backward


def forward(x: Floats, weights: Weights, gradients: Weights) -> tuple[Floats, list[Backward]]:
    tape = []
    for name, layer in zip(SHAPES, [conv, conv, residual, linear], strict=True):
        x, backward = layer(x, name, weights, gradients)
        tape.append(backward)
        if layer is conv:
            x, backward = relu_pool(x)
            tape.append(backward)
    return x, tape


def graph(weights: Weights) -> Builder:
    """The same network as `forward`."""
    net, x = Builder(weights), "images"
    for n in (1, 2):
        x = net.add("Relu", f"relu{n}", net.conv(f"conv{n}", x))
        x = net.add("MaxPool", f"pool{n}", x, kernel_shape=[2, 2], strides=[2, 2])
    net.linear("fc", net.add("Relu", "relu3", net.add("Add", "add", net.conv("conv3", x), x)))
    return net


def train(images: Floats, labels: NDArray[np.uint8], epochs: int) -> Weights:
    """Adam on the cross-entropy, at a rate that rises briefly and then falls to 0."""
    random = np.random.default_rng(0)
    weights, gradients = Weights(), Weights()
    for name, shape in SHAPES.items():
        weights[f"{name}.weight"] = random.normal(0, np.prod(shape[1:]) ** -0.5, shape).astype(np.float32)
        weights[f"{name}.bias"] = np.zeros(shape[0], np.float32)
    means, squares = ({name: np.zeros_like(it) for name, it in weights.items()} for _ in range(2))
    order = np.concatenate([random.permutation(len(images)) for _ in range(epochs)])
    steps = len(order) // BATCH
    for step, batch in enumerate(np.array_split(order, steps)):
        logits, tape = forward(images[batch], weights, gradients)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        gradient = odds / odds.sum(axis=1, keepdims=True) - np.eye(len(CLASSES), dtype=np.float32)[labels[batch]]
        for backward in reversed(tape):
            gradient = backward(gradient)
        rate = RATE * min((step + 1) / 200, 1 - step / steps)
        for name, weight in weights.items():
            means[name] += 0.1 * (gradients[name] - means[name])
            squares[name] += 0.01 * (gradients[name] ** 2 - squares[name])
            weight -= rate * means[name] / (np.sqrt(squares[name]) + 1e-6)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the files go")
    parser.add_argument("--data", type=Path, default="/usr/share/datasets/fashion-mnist", help="the data set's folder")
    parser.add_argument("--epochs", type=int, default=4, help="passes over the training images")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    weights = train(*read(options.data, "train"), options.epochs)
    images, labels = read(options.data, "t10k")
    guesses = np.concatenate([forward(it, weights, {})[0].argmax(axis=1) for it in np.array_split(images, 100)])
    print(f"{np.mean(guesses == labels):.2%} of the test images are classified correctly")
    about = f"Trained on Zalando Research's Fashion-MNIST. Pixels are from 0 to 1. The classes: {', '.join(CLASSES)}."
    graph(weights).save(options.folder / "fashion.onnx", (1, 28, 28), len(CLASSES), about)
    np.save(options.folder / "shirt.npy", images[labels == CLASSES.index("shirt")][0].reshape(1, 1, 28, 28))


if __name__ == "__main__":
    main()
