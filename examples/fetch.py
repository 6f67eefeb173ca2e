"""Fetches ResNet-18, ResNet-50, MobileNetV2 and all-MiniLM-L6-v2 from Hugging Face, and writes them as ONNX files.

The image networks' trained weights are from Ross Wightman's timm, and their graphs are built here. MiniLM is by the
Sentence Transformers project, as Xenova exported it. All four are under the Apache License 2.0.
"""

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from PIL import Image, ImageOps
from safetensors.numpy import load_file
from tokenizers import Padding, Tokenizer, Truncation

from builder import Builder, Floats

SIDE = 224
IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
MINILM = "Xenova/all-MiniLM-L6-v2"
TOKENS = 128
TEXT = "A systolic array multiplies matrices by passing their elements from cell to cell."


def conv_norm(net: Builder, conv: str, norm: str, x: str, stride: int = 1, groups: int = 1) -> str:
    statistics = (f"{norm}.{it}" for it in ("weight", "bias", "running_mean", "running_var"))
    return net.add("BatchNormalization", norm, net.conv(conv, x, stride, groups), *statistics)


def blocks(net: Builder, stage: str) -> list[str]:
    """The names of a stage's blocks, in order."""
    numbers = {
        int(name.removeprefix(f"{stage}.").split(".")[0]) for name in net.weights if name.startswith(f"{stage}.")
    }
    return [f"{stage}.{number}" for number in sorted(numbers)]


def resnet(net: Builder) -> None:
    x = net.add("Relu", "relu", conv_norm(net, "conv1", "bn1", "images", stride=2))
    x = net.add("MaxPool", "maxpool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage in range(1, 5):
        for at, block in enumerate(blocks(net, f"layer{stage}")):
            stride = 2 if stage > 1 and at == 0 else 1
            # The first 3x3 convolution has the stride.
            strides = [1, stride, 1] if f"{block}.conv3.weight" in net.weights else [stride, 1]
            y = x
            for n, step in enumerate(strides, start=1):
                y = conv_norm(net, f"{block}.conv{n}", f"{block}.bn{n}", y, step)
                if n < len(strides):
                    y = net.add("Relu", f"{block}.relu{n}", y)
            if f"{block}.downsample.0.weight" in net.weights:
                x = conv_norm(net, f"{block}.downsample.0", f"{block}.downsample.1", x, stride)
            x = net.add("Relu", f"{block}.relu", net.add("Add", f"{block}.add", y, x))
    net.linear("fc", net.add("GlobalAveragePool", "avgpool", x))


def mobilenet_v2(net: Builder) -> None:
    net.weights.update(zero=np.array(0, np.float32), six=np.array(6, np.float32))

    def layer(conv: str, norm: str, x: str, stride: int = 1, groups: int = 1) -> str:
        return net.add("Clip", f"{norm}.relu6", conv_norm(net, conv, norm, x, stride, groups), "zero", "six")

    x = layer("conv_stem", "bn1", "images", stride=2)
    for stage, stride in enumerate([1, 2, 2, 2, 1, 2, 1]):
        for at, block in enumerate(blocks(net, f"blocks.{stage}")):
            # The first stage does not widen its input.
            convs = ["conv_pw", "conv_dw", "conv_pwl"] if stage > 0 else ["conv_dw", "conv_pw"]
            *widen, depthwise, narrow = [(f"{block}.{conv}", f"{block}.bn{n}") for n, conv in enumerate(convs, 1)]
            y = layer(*widen[0], x) if widen else x
            y = layer(*depthwise, y, stride if at == 0 else 1, groups=len(net.weights[f"{depthwise[0]}.weight"]))
            y = conv_norm(net, *narrow, y)
            x = net.add("Add", f"{block}.add", y, x) if at > 0 else y
    net.linear("classifier", net.add("GlobalAveragePool", "avgpool", layer("conv_head", "bn2", x)))


CLASSIFIERS: dict[str, tuple[str, Callable[[Builder], None]]] = {
    "resnet18": ("timm/resnet18.a1_in1k", resnet),
    "resnet50": ("timm/resnet50.a1_in1k", resnet),
    "mobilenetv2": ("timm/mobilenetv2_100.ra_in1k", mobilenet_v2),
}


def read_photo(path: Path) -> Floats:
    """The middle of a picture, as the classifiers were trained to see it."""
    with Image.open(path) as image:
        square = ImageOps.fit(ImageOps.exif_transpose(image).convert("RGB"), (SIDE, SIDE))
    pixels: Floats = ((np.asarray(square) / 255 - IMAGENET_MEAN) / IMAGENET_DEVIATION).astype(np.float32)
    return pixels.transpose(2, 0, 1)


def write_tokens(folder: Path, text: str) -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json")).compile()
    tokens = tokenizer.encode(text, padding=Padding(length=TOKENS), truncation=Truncation(TOKENS))
    for name, row in {"ids": tokens.ids, "mask": tokens.attention_mask, "types": tokens.type_ids}.items():
        np.save(folder / f"{name}.npy", np.array([row], np.int64))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the files go")
    parser.add_argument("photos", type=Path, nargs="*", help="the first becomes photo.npy, and all photos.npy")
    parser.add_argument("--text", default=TEXT, help=f"its {TOKENS} tokens become ids.npy, mask.npy and types.npy")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    if options.photos:
        photos = np.stack([read_photo(path) for path in options.photos])
        np.save(options.folder / "photo.npy", photos[:1])
        np.save(options.folder / "photos.npy", photos)
    for name, (repository, build) in CLASSIFIERS.items():
        net = Builder(load_file(hf_hub_download(repository, "model.safetensors")))
        build(net)
        net.save(options.folder / f"{name}.onnx", (3, SIDE, SIDE), 1000, f"The weights of {repository}.")
    shutil.copyfile(hf_hub_download(MINILM, "onnx/model.onnx"), options.folder / "minilm.onnx")
    write_tokens(options.folder, options.text)


if __name__ == "__main__":
    main()
