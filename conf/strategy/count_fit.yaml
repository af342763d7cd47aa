_target_: strategies.MessageCount
window_length: fit  # the most messages that fit the budget on 95% of turns
