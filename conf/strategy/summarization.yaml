_target_: strategies.Summarization
threshold: 0.95  # the share of the budget at which it compacts
summary_share: 0.6  # the most of the room that the summary takes
tail_share: 0.1  # the share of the room for the newest messages
user_share: 0  # the share for the user's own summarized messages, word for word
fold: append  # add to the last summary and shorten it when full; or rewrite it every time
inline: false  # ask at the end of the cached context
task: auto  # or chat, or agent: its goal, decisions, files and next step
prompt: summary  # a built-in template, or the path of yours
objectives: ""  # a sentence of your own on what the summary is for
must_include: [names, numbers, codes, preferences, decisions]
line_start: ""  # each note is decoded to start with this
structured: false  # JSON, with a field for each of must_include
cite_sources: false
include_tools: true
