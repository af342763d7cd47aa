"""Statistics over the stored records. Nothing here needs a model."""
