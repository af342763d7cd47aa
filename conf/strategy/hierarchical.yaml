_target_: strategies.Hierarchical
record_share: 0.125  # of the window
index_share: 0.3  # of the room that the system prompt leaves
max_fetches: 2  # records per turn
tool_calling: constrained  # or native: the chat template's own
index_prompt: index  # a built-in template, or the path of yours
fetch_prompt: fetch
