"""The `lstm` method of Filippova et al. (2015). Only its training needs torch."""
