_target_: strategies.SlidingWindow
buffer_tokens: ${buffer_tokens}
allow_orphaned_assistant_messages: false
