"""The face detector: MobileNetV3 (Howard et al., 2019) down to a stride of 16, under a CenterNet head.

The layers have timm's names, so that its ImageNet weights load.
"""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.errors import StoryboarderError
from storyboarder.inference.download import DownloadError, download, hub_url
from storyboarder.inference.integrity import is_intact
from storyboarder.paths import home
from storyboarder.progress import Report

_REPOSITORY = "timm/mobilenetv3_large_100.ra_in1k"
_REVISION = "96f46a1c52932f27492dff66c72378eb99b443a7"
_DIGEST = "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85"
# Each block's channels in, within and out, its kernel and stride, and the channels of its squeeze, if it has one.
_STAGES = (
    ((16, 64, 24, 3, 2, 0), (24, 72, 24, 3, 1, 0)),
    ((24, 72, 40, 5, 2, 24), (40, 120, 40, 5, 1, 32), (40, 120, 40, 5, 1, 32)),
    ((40, 240, 80, 3, 2, 0), (80, 200, 80, 3, 1, 0), (80, 184, 80, 3, 1, 0), (80, 184, 80, 3, 1, 0)),
    ((80, 480, 112, 3, 1, 120), (112, 672, 112, 3, 1, 168)),
)
_HEAD = 48  # channels


def pretrained_weights(report: Report) -> Path:
    path = home("models") / f"mobilenetv3-{_REVISION[:8]}.safetensors"
    if not is_intact(path, _DIGEST):
        try:
            download(hub_url(_REPOSITORY, _REVISION, "model.safetensors"), path, "Downloading", report, _DIGEST)
        except DownloadError as error:
            raise StoryboarderError(f"Cannot download {_REPOSITORY} ({error}); try again online.") from error
    return path


class FaceNetwork(nn.Module):
    """Gives, for each cell of 8 pixels, the logit of a face's centre being there, and that face's place and size."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = _Backbone()
        self.fine, self.coarse = _convolution(40, _HEAD, 1), _convolution(112, _HEAD, 1)
        last = nn.Conv2d(_HEAD, 4, 1)
        last.bias = nn.Parameter(torch.tensor([-4.0, 0, 0, 1]))  # Faces are rare, and a few cells high.
        self.head = nn.Sequential(_convolution(_HEAD, _HEAD, 3), last)

    def load_backbone(self, weights: Path) -> None:
        stored = load_file(weights)
        self.backbone.load_state_dict({name: stored[name] for name in self.backbone.state_dict()})

    def forward(self, pixels: Tensor) -> Tensor:
        """(batch, height, width, 3) from 0 to 255, to (batch, 4, height / 8, width / 8). Sides are multiples of 16."""
        mean, spread = pixels.new_tensor([124, 116, 104]), pixels.new_tensor([58.4, 57.1, 57.4])
        fine, coarse = self.backbone(((pixels - mean) / spread).permute(0, 3, 1, 2))
        cells: Tensor = self.head(self.fine(fine) + functional.interpolate(self.coarse(coarse), scale_factor=2.0))
        return cells


def detection_loss(cells: Tensor, targets: Tensor) -> Tensor:
    """CenterNet's focal loss, and L1 on the boxes near each centre."""
    logits, nearness, counts = cells[:, 0], targets[:, 0], targets[:, 4]
    is_centre, chance = nearness == 1, logits.sigmoid()
    missed = -functional.logsigmoid(logits) * (1 - chance) ** 2
    imagined = -functional.logsigmoid(-logits) * chance**2 * (1 - nearness) ** 4 * counts
    weights = nearness * (nearness > 0.2)
    errors = (cells[:, 1:] - targets[:, 1:4]).abs().sum(1)
    focal = torch.where(is_centre, missed, imagined).sum() / is_centre.sum().clamp(min=1)
    return focal + 2 * (errors * weights).sum() / weights.sum().clamp(min=1)


class _Backbone(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv_stem, self.bn1 = nn.Conv2d(3, 16, 3, 2, 1, bias=False), nn.BatchNorm2d(16)
        stages = (
            nn.Sequential(*(_Block(*block, is_deep=depth > 1) for block in stage))
            for depth, stage in enumerate(_STAGES)
        )
        self.blocks = nn.ModuleList([nn.Sequential(_FirstBlock()), *stages])

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """The features at strides of 8 and 16."""
        with torch.no_grad():  # The first layers are the slowest to train, and gain the least by it.
            edges = self.blocks[1](self.blocks[0](functional.hardswish(self.bn1(self.conv_stem(pixels)))))
        fine = self.blocks[2](edges)
        return fine, self.blocks[4](self.blocks[3](fine))


class _FirstBlock(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv_dw, self.bn1 = nn.Conv2d(16, 16, 3, 1, 1, groups=16, bias=False), nn.BatchNorm2d(16)
        self.conv_pw, self.bn2 = nn.Conv2d(16, 16, 1, bias=False), nn.BatchNorm2d(16)

    def forward(self, features: Tensor) -> Tensor:
        change: Tensor = self.bn2(self.conv_pw(self.bn1(self.conv_dw(features)).relu()))
        return features + change


class _Block(nn.Module):
    """An inverted residual block."""

    def __init__(self, before: int, within: int, after: int, kernel: int, stride: int, squeezed: int, is_deep: bool):
        super().__init__()
        self.conv_pw, self.bn1 = nn.Conv2d(before, within, 1, bias=False), nn.BatchNorm2d(within)
        self.conv_dw = nn.Conv2d(within, within, kernel, stride, kernel // 2, groups=within, bias=False)
        self.bn2 = nn.BatchNorm2d(within)
        self.se = _SqueezeExcite(within, squeezed) if squeezed else nn.Identity()
        self.conv_pwl, self.bn3 = nn.Conv2d(within, after, 1, bias=False), nn.BatchNorm2d(after)
        self.activation = nn.Hardswish() if is_deep else nn.ReLU(inplace=True)
        self.is_residual = stride == 1 and before == after

    def forward(self, features: Tensor) -> Tensor:
        expanded = self.activation(self.bn1(self.conv_pw(features)))
        change: Tensor = self.bn3(self.conv_pwl(self.se(self.activation(self.bn2(self.conv_dw(expanded))))))
        return features + change if self.is_residual else change


class _SqueezeExcite(nn.Module):
    def __init__(self, channels: int, squeezed: int):
        super().__init__()
        self.conv_reduce, self.conv_expand = nn.Conv2d(channels, squeezed, 1), nn.Conv2d(squeezed, channels, 1)

    def forward(self, features: Tensor) -> Tensor:
        summary = self.conv_reduce(functional.adaptive_avg_pool2d(features, 1)).relu()
        return features * functional.hardsigmoid(self.conv_expand(summary))


def _convolution(before: int, after: int, kernel: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(before, after, kernel, 1, kernel // 2, bias=False), nn.BatchNorm2d(after), nn.ReLU())
