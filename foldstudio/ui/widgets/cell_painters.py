"""Paints a table's cell as a drop-down or as a share with its bar, so that no row needs a widget."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from foldstudio.charts.palette import hue
from foldstudio.ui.theme import icon
from foldstudio.ui.widgets.grid_view import Index

# For a bar, a share from 0 to 1. For a drop-down, whether the user has set it.
VALUE = Qt.ItemDataRole.UserRole
_ARROW, _FIGURE_WIDTH, _BAR_HEIGHT, _GAP = 14, 52, 8, 8


class ShareBar(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (share := index.data(VALUE)) is not None:
            bar = QRect(0, 0, option.rect.width() - _FIGURE_WIDTH - _GAP, _BAR_HEIGHT)
            bar.moveCenter(option.rect.center())
            bar.moveLeft(option.rect.left() + _FIGURE_WIDTH)
            painter.fillRect(bar, option.palette.mid())
            bar.setWidth(round(bar.width() * share))
            painter.fillRect(bar, QColor(hue(0)))


class DropDownCell(QStyledItemDelegate):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._arrow = icon("down")

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        box = option.rect.adjusted(1, 3, -5, -4)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen((option.palette.link() if index.data(VALUE) else option.palette.mid()).color())
        painter.drawRoundedRect(box.toRectF().translated(0.5, 0.5), 5, 5)
        self._arrow.paint(painter, box.right() - _ARROW - 3, box.center().y() - _ARROW // 2 + 1, _ARROW, _ARROW)
        painter.restore()
