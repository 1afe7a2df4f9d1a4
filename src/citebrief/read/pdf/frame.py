"""From PDFium's coordinates, which grow up the sheet, to those of a page whose text is upright."""

from citebrief.read.pdf.page import Box


class Frame:
    """`turns` is how far the text is turned on the sheet, in quarters anticlockwise."""

    def __init__(self, bounds: tuple[float, float, float, float], turns: int) -> None:
        self.turns = turns
        self.cos, self.sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[turns]
        self.top = 0.0
        self.top = self.box(*bounds).top
        self.visible = self.box(*bounds)

    def point(self, x: float, y: float) -> tuple[float, float]:
        return x * self.cos + y * self.sin, x * self.sin - y * self.cos - self.top

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        if not self.turns and left <= right and bottom <= top:
            return Box(left, -top - self.top, right, -bottom - self.top)
        (x1, y1), (x2, y2) = self.point(left, top), self.point(right, bottom)
        return Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))
