"""From messages to the exact text and token ids that a model sees."""
