_target_: strategies.adapters.inspect.InspectTrim
threshold: 0.9  # of the budget
preserve: 0.8  # of the messages
