"""Writes sample_portfolio.csv: a simulated motor portfolio, one row per vehicle and year. Nothing in it is real.

Claims depend on the driver's age, the region, the use and the vehicle's power, and their size on its value. The tariff
behind Premium knows only some of this, so a model can beat it. Vehicle age has no effect of its own.
"""

import csv
import io
import math
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

SEED = 12
POLICIES = 800
FLEET_VEHICLES = 290
FIRST_YEAR, LAST_YEAR = 2021, 2025
REGION_RISK = {"North": 0.6, "East": 0.9, "South": 1.1, "West": 0.8, "City": 1.8}
USE_RISK = {"Private": 0.7, "Commuting": 1.0, "Business": 1.6}
BASE_CLAIM_RATE = 0.09
# The usual loss, and the tariff's yearly premium in an average region, as shares of the vehicle's value.
LOSS_SHARE, PREMIUM_SHARE = 0.12, 0.028
HEADER = (
    *("Policy", "Vehicle", "Start date", "Region", "Use", "Driver age", "Vehicle age", "Power", "Value"),
    *("Exposure", "Premium", "Claim", "Loss", "Source"),
)


class Draws(random.Random):
    """Only random() is promised to stay the same across Python versions, so every draw is built on it."""

    def between(self, low: int, high: int) -> int:
        return low + int(self.random() * (high - low + 1))

    def one_of(self, names: dict[str, float]) -> str:
        return list(names)[self.between(0, len(names) - 1)]

    def factor(self, spread: float) -> float:
        """Draw a lognormal factor whose median is 1."""
        normal = math.sqrt(-2 * math.log(1 - self.random())) * math.cos(2 * math.pi * self.random())
        return math.exp(spread * normal)


def portfolio_csv() -> str:
    draws = Draws(SEED)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(HEADER)
    for number in range(1, POLICIES + 1):
        writer.writerows(policy_rows(number, is_fleet=number == POLICIES // 3, draws=draws))
    return text.getvalue()


def driver_risk(age: int, power: int) -> float:
    """Young and old drivers claim more, and young ones most of all in powerful vehicles."""
    if age < 30:
        return 6.0 if power > 100 else 2.5
    return 3.5 if age >= 68 else 0.7


def policy_rows(number: int, is_fleet: bool, draws: Draws) -> Iterator[tuple[object, ...]]:
    region, use = ("West", "Business") if is_fleet else (draws.one_of(REGION_RISK), draws.one_of(USE_RISK))
    # A policy's own risk is what a model memorises when its rows lie on both sides of a split.
    own_risk, own_loss = (1.0, 1.0) if is_fleet else (draws.factor(1.4), draws.factor(0.4))
    holder_age, usual_value = draws.between(18, 78), 16_000 * (1.0 if is_fleet else draws.factor(0.35))
    vehicles = FLEET_VEHICLES if is_fleet else min(40, int((1 - draws.random()) ** -0.55))
    first_year = FIRST_YEAR if is_fleet else draws.between(FIRST_YEAR, LAST_YEAR)
    last_year = LAST_YEAR if is_fleet else min(LAST_YEAR, first_year + draws.between(0, 6))
    renewal_day = draws.between(0, 364)
    for vehicle in range(1, vehicles + 1):
        driver_age = draws.between(23, 62) if is_fleet else holder_age
        vehicle_age, power = draws.between(0, 12), 5 * draws.between(10, 32)
        value = 500 * round(usual_value * draws.factor(0.15) / 500)
        for years in range(last_year - first_year + 1):
            age = driver_age + years
            exposure = 1.0 if draws.random() < 0.75 else draws.between(8, 99) / 100
            rate = BASE_CLAIM_RATE * REGION_RISK[region] * USE_RISK[use] * driver_risk(age, power) * own_risk
            claimed = draws.random() < 1 - math.exp(-rate * exposure)
            premium = PREMIUM_SHARE * value * REGION_RISK[region] ** 0.5 * (1.4 if age < 25 else 0.9) * exposure
            yield (
                f"P{number:05d}",
                f"V{number:05d}-{vehicle:03d}",
                date(first_year + years, 1, 1) + timedelta(renewal_day),
                region,
                use,
                age,
                vehicle_age + years,
                power,
                value,
                f"{exposure:.2f}",
                f"{premium:.2f}",
                "yes" if claimed else "no",
                f"{LOSS_SHARE * value * own_loss * draws.factor(0.35) if claimed else 0:.2f}",
                "simulated",
            )


if __name__ == "__main__":
    Path(__file__).with_name("sample_portfolio.csv").write_text(portfolio_csv(), encoding="utf-8", newline="")
