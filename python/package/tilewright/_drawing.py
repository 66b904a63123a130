"""Pictures made of labelled boxes, as SVG for notebooks and as pixels for Gymnasium."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

BACKGROUND, EMPTY, INK, LIGHT_INK = "#f4f2ee", "#e0ddd6", "#2b2d33", "#ffffff"
CAPTION_HEIGHT = 28


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    fill: str
    label: str = ""
    ink: str = INK

    @property
    def font_size(self) -> int:
        return max(5, min(self.height // 2, 3 * self.width // (2 * len(self.label) + 1)))

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    boxes: Sequence[Box]

    def captioned(self, text: str) -> "Drawing":
        caption = Box(0, self.height, self.width, CAPTION_HEIGHT, BACKGROUND, text)
        return Drawing(self.width, self.height + CAPTION_HEIGHT, [*self.boxes, caption])

    def svg(self) -> str:
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{self.height}" '
            'font-family="sans-serif" text-anchor="middle">'
        ]
        for box in [Box(0, 0, self.width, self.height, BACKGROUND), *self.boxes]:
            parts.append(
                f'<rect x="{box.x}" y="{box.y}" width="{box.width}" height="{box.height}" '
                f'rx="3" fill="{box.fill}"/>'
            )
            if box.label:
                x, y = box.centre
                # A piece's name may have come from any server.
                label = escape("".join(filter(str.isprintable, box.label)))
                parts.append(
                    f'<text x="{x}" y="{y}" dy="0.35em" font-size="{box.font_size}" '
                    f'fill="{box.ink}">{label}</text>'
                )
        return "".join([*parts, "</svg>"])

    def pixels(self) -> NDArray[np.uint8]:
        image = Image.new("RGB", (self.width, self.height), BACKGROUND)
        pen = ImageDraw.Draw(image)
        for box in self.boxes:
            corners = box.x, box.y, box.x + box.width - 1, box.y + box.height - 1
            pen.rounded_rectangle(corners, 3, box.fill)
            if box.label:
                pen.text(box.centre, box.label, box.ink, _font(box.font_size), anchor="mm")
        return np.array(image)


_font = lru_cache(ImageFont.load_default)


class Drawable(ABC):
    """Draws itself in a notebook."""

    __slots__ = ()

    @abstractmethod
    def _drawing(self) -> Drawing: ...

    def _repr_svg_(self) -> str:
        return self._drawing().svg()
