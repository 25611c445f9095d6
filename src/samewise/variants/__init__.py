"""Which items of a field are the same thing in another spelling, and which spelling is usual."""

from samewise.variants.finding import Variants, find_variants, harden_baskets
from samewise.variants.settings import (
    MeasureOption,
    PairsOption,
    SynonymsOption,
    VariantMethod,
    VariantSettings,
    variant_settings,
)

__all__ = [
    "MeasureOption",
    "PairsOption",
    "SynonymsOption",
    "VariantMethod",
    "VariantSettings",
    "Variants",
    "find_variants",
    "harden_baskets",
    "variant_settings",
]
