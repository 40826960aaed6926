"""Tables of places, with an outcome that varies smoothly over the map."""

import numpy as np
import pandas as pd

DEGREES = {"latitude": "lat", "longitude": "lon"}
NEW_PLACES = {"target": "new-places", **DEGREES}


def towns(count=30, each=12, seed=0, spread=0.008, middle=(48, 11)):
    """Rows around towns in a square of one degree. With one row each, the sample is uniform."""
    random = np.random.default_rng(seed)
    north, east = (np.repeat(random.uniform(-0.5, 0.5, (count, 2)), each, axis=0)).T + random.normal(
        0, spread, (2, count * each)
    )
    crop = np.sin(14 * north) + np.cos(17 * east) + random.normal(0, 0.3, count * each)
    lon = (middle[1] + east + 180) % 360 - 180
    return pd.DataFrame({"lat": middle[0] + north, "lon": lon, "crop": crop}).round(6)
