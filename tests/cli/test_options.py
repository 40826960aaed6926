"""An option is given once, and what is suggested can be pasted."""

import shlex

import pandas as pd
import pytest

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.cli.arguments import parse_arguments
from foldstudio.settings.settings import Settings


def test_a_second_outcome_is_refused_and_pointed_to_balance(foldstudio):
    ran = foldstudio("make data.csv --group policy --outcome loss --outcome claim")
    assert ran.status == 2 and "--balance claim" in ran.err
    with pytest.raises(InputError, match=r"balance=\('claim',\)"):
        Settings(outcome=["loss", "claim"])
    assert Settings(outcome=["loss"]).outcome == "loss"


@pytest.mark.parametrize("twice", ["--folds 3 --folds 4", "--out a.csv --out b.csv", "--shares 80,20 --shares 70,30"])
def test_two_values_for_one_option_are_refused(foldstudio, twice):
    ran = foldstudio(f"make data.csv --group policy {twice}")
    assert ran.status == 2 and "takes one value" in ran.err


def test_the_same_value_twice_is_accepted(foldstudio):
    assert len(foldstudio("make data.csv --group policy --folds 3 --folds 03 --json").json["folds"]) == 3


@pytest.mark.parametrize("value", ["a b", "it's", '"', "$(x)", "a;b", "-1 or less", "", "<=50K", "Loss (€)"])
def test_a_suggested_option_reads_back_as_its_value(value):
    words = shlex.split(Remedy("", "positive", value).as_option())
    assert parse_arguments(["make", "data.csv", *words]).positive == [value]


def test_make_prints_a_command_that_audits_the_files_own_folds(foldstudio):
    frame = pd.read_csv("data.csv")
    frame.assign(**{"CV Group": frame.index % 5 + 1}).to_csv("my data.csv", index=False)
    made = foldstudio("make --group policy --method random --repeats 2 --folds 3", "my data.csv")
    (command,) = [line.partition(": foldstudio ")[2] for line in made.out.splitlines() if ": foldstudio " in line]
    audited = foldstudio("", *shlex.split(command))
    assert (made.status, audited.status) == (0, 1) and "both sides" in audited.out


def test_a_method_that_the_target_rules_out_is_not_suggested(foldstudio):
    line = "make data.csv --group policy --time year"
    assert "--method time" in foldstudio(line).err
    assert "--method time" not in foldstudio(f"{line} --target new").err
