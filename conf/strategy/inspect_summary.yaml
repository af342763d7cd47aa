_target_: strategies.adapters.inspect.InspectSummary
threshold: 0.9  # of the budget
summary_share: 0.25  # of the room
prompt: auto  # inspect_ai's own where it fits; or library, or the path of yours
