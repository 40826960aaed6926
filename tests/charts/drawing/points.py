from PySide6.QtCore import QPointF


def position(view, x, y):
    """Return where a point of the chart lies in its view."""
    plot = view.plot
    return plot.mapTo(view, plot._canvas.mapFromScene(plot._area.mapViewToScene(QPointF(x, y))))
