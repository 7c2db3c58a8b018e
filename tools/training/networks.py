"""The two networks and their losses. They keep to layers that OpenCV's dnn module runs quickly."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def _layer(before: int, after: int, stride: int = 1, side: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(before, after, side, stride, (side - 1) // 2, bias=False),
        nn.BatchNorm2d(after),
        nn.ReLU(inplace=True),
    )


class Finder(nn.Module):
    """Maps a picture whose sides divide by 16 to the six maps that `indices.peaks` reads."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2), _layer(16, 32, 2), _layer(32, 48, 2), _layer(48, 48))
        self.coarse = nn.Sequential(_layer(48, 64, 2), _layer(64, 64), _layer(64, 64), _layer(64, 48, side=1))
        self.head = nn.Sequential(_layer(48, 48), nn.Conv2d(48, 24, 1), nn.PixelShuffle(2))
        nn.init.constant_(self.head[1].bias[:4], -4)

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures)
        return self.head(fine + functional.interpolate(self.coarse(fine), scale_factor=2))

    @staticmethod
    def losses(answer: Tensor, maps: Tensor) -> Tensor:
        """`maps` holds the wanted heat, the five wanted pose maps, and the weights of the heat and of the pose."""
        logit, heat, heat_weight, pose_weight = answer[:, 0], maps[:, 0], maps[:, 6], maps[:, 7]
        surprise = functional.binary_cross_entropy_with_logits(logit, heat, reduction="none")
        heat_loss = (surprise * (logit.sigmoid() - heat).square() * heat_weight).sum() / heat.sum()
        error = functional.smooth_l1_loss(answer[:, 1:], maps[:, 1:6], reduction="none", beta=0.1)
        shift, down_x, down_y, size = (error * pose_weight[:, None]).sum((0, 2, 3))[1:] / pose_weight.sum()
        shift = shift + (error[:, 0] * pose_weight).sum() / pose_weight.sum()
        return torch.stack([4 * heat_loss, 0.2 * shift, down_x + down_y, 1.5 * size])


class Classifier(nn.Module):
    """Maps a crop to 22 numbers: logits of 13 ranks, of 4 suits and of being an index, and a correction to its pose."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _layer(3, 32, 2, side=4),
            _layer(32, 48, 2),
            _layer(48, 48),
            _layer(48, 48),
            _layer(48, 96, 2),
            _layer(96, 96),
            nn.Flatten(),
            nn.Linear(96 * 7 * 5, 192, bias=False),
            nn.BatchNorm1d(192),
            nn.ReLU(inplace=True),
            nn.Linear(192, 22),
        )

    def forward(self, crops: Tensor) -> Tensor:
        return self.body(crops)

    @staticmethod
    def losses(answer: Tensor, wanted: Tensor) -> Tensor:
        """`wanted` holds the rank, the suit and whether it is an index (each -1 if not asked), and the correction."""
        rank, suit, is_index = wanted[:, :3].long().T
        asked = is_index >= 0
        return torch.stack(
            [
                functional.cross_entropy(answer[:, :13], rank, ignore_index=-1),
                functional.cross_entropy(answer[:, 13:17], suit, ignore_index=-1),
                1.5 * functional.binary_cross_entropy_with_logits(answer[asked, 17], is_index[asked].float()),
                5 * functional.smooth_l1_loss(answer[rank >= 0, 18:], wanted[rank >= 0, 3:], beta=0.05),
            ]
        )
