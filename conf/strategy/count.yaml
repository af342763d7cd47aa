_target_: strategies.MessageCount
window_length: 5
