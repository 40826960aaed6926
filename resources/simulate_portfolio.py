"""Writes sample_portfolio.csv: a simulated motor portfolio, one row per vehicle and year. Nothing in it is real."""

import csv
import io
import math
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

SEED = 11
POLICIES = 800
FLEET_VEHICLES = 290
FIRST_YEAR, LAST_YEAR = 2021, 2025
REGION_RISK = {"North": 0.8, "East": 1.0, "South": 1.1, "West": 0.9, "City": 1.5}
HEADER = ("Policy", "Vehicle", "Start date", "Region", "Vehicle age", "Exposure", "Claim", "Loss", "Source")


def portfolio_csv() -> str:
    # Only random() is promised to stay the same across Python versions, so every draw is built on it.
    draws = random.Random(SEED)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(HEADER)
    for number in range(1, POLICIES + 1):
        writer.writerows(policy_rows(number, is_fleet=number == POLICIES // 3, draws=draws))
    return text.getvalue()


def policy_rows(number: int, is_fleet: bool, draws: random.Random) -> Iterator[tuple[object, ...]]:
    def between(low: int, high: int) -> int:
        return low + int(draws.random() * (high - low + 1))

    def lognormal(spread: float) -> float:
        normal = math.sqrt(-2 * math.log(1 - draws.random())) * math.cos(2 * math.pi * draws.random())
        return math.exp(spread * normal)

    region = list(REGION_RISK)[between(0, len(REGION_RISK) - 1)]
    # A policy's own risk is what a model memorises when its rows lie on both sides of a split.
    claim_rate = 0.05 * REGION_RISK[region] * (1.5 if is_fleet else lognormal(1.7))
    usual_loss = 1800 * (1.5 if is_fleet else lognormal(1.0))
    vehicles = FLEET_VEHICLES if is_fleet else min(40, int((1 - draws.random()) ** -0.55))
    first_year = FIRST_YEAR if is_fleet else between(FIRST_YEAR, LAST_YEAR)
    last_year = LAST_YEAR if is_fleet else min(LAST_YEAR, first_year + between(0, 6))
    renewal_day = between(0, 364)
    for vehicle in range(1, vehicles + 1):
        age = between(0, 12)
        for year in range(first_year, last_year + 1):
            exposure = 1.0 if draws.random() < 0.75 else between(8, 99) / 100
            claimed = draws.random() < 1 - math.exp(-claim_rate * exposure)
            yield (
                f"P{number:05d}",
                f"V{number:05d}-{vehicle:03d}",
                date(year, 1, 1) + timedelta(renewal_day),
                region,
                age + year - first_year,
                f"{exposure:.2f}",
                "yes" if claimed else "no",
                f"{usual_loss * lognormal(0.6) if claimed else 0:.2f}",
                "simulated",
            )


if __name__ == "__main__":
    Path(__file__).with_name("sample_portfolio.csv").write_text(portfolio_csv(), encoding="utf-8", newline="")
