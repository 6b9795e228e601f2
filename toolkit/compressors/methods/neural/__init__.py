"""The `neural` method: a small encoder scores words. Only its training needs torch."""
