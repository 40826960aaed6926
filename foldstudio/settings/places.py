"""The settings that say where the rows lie, and where the model will predict."""

from dataclasses import dataclass

from foldstudio.base.settings.declaration import Declared, Exclusion, setting

_IN_DEGREES = Exclusion(lambda settings: settings.latitude or settings.longitude, "the places are given in degrees")
_IN_METRES = Exclusion(lambda settings: settings.easting or settings.northing, "the places are given in metres")
_NOWHERE = Exclusion(lambda settings: not settings.coordinates, "no coordinates are chosen")


@dataclass(frozen=True, kw_only=True)
class PlaceSettings(Declared):
    latitude: str | None = setting(
        "Latitude", "Each row's latitude, in degrees.", metavar="COLUMN", unless=[_IN_METRES]
    )
    longitude: str | None = setting(
        "Longitude", "Each row's longitude, in degrees.", metavar="COLUMN", unless=[_IN_METRES]
    )
    easting: str | None = setting(
        "Easting", "Each row's x on a map, in metres.", metavar="COLUMN", unless=[_IN_DEGREES]
    )
    northing: str | None = setting(
        "Northing", "Each row's y on a map, in metres.", metavar="COLUMN", unless=[_IN_DEGREES]
    )
    area: str | None = setting(
        "Area",
        "A table of the places to be predicted, with the same coordinate columns. Without it, the area the rows span.",
        metavar="FILE",
        unless=[_NOWHERE],
    )

    @property
    def coordinates(self) -> dict[str, str]:
        """These are the coordinate columns that are chosen, by the names of their settings."""
        names = ("latitude", "longitude", "easting", "northing")
        return {name: getattr(self, name) for name in names if getattr(self, name)}
