"""Whether a number that is spelled out survives being stored as a floating-point number."""

import pyarrow as pa
import pyarrow.compute as pc

# A double keeps any 15 digits, and a spreadsheet shows no more.
SURE_DIGITS = 15


def fits_a_double(texts: pa.Array) -> pa.BooleanArray:
    """For numbers such as -12.5 and 1e-7. Longer decimals fit if they are how a double is printed."""
    fits = pc.less_equal(pc.binary_length(texts), SURE_DIGITS)
    doubtful = pc.invert(fits).fill_null(False)
    if doubtful.true_count == 0:
        return fits
    long = texts.filter(doubtful)
    same_digits = pc.equal(_digits(long), _digits(long.cast(pa.float64()).cast(pa.string())))
    too_large = pc.match_substring_regex(long, f"^-?[0-9]{{{SURE_DIGITS + 1}}}")
    return pc.replace_with_mask(fits, doubtful, pc.and_not(same_digits, too_large))


def _digits(texts: pa.Array) -> pa.Array:
    mantissas = pc.list_element(pc.split_pattern(pc.ascii_lower(texts), "e"), 0)
    return pc.ascii_trim(pc.replace_substring(mantissas, ".", ""), "-0")
