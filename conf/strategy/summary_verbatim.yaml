# Keeps the user's newest messages word for word beside the summary.
defaults: [summarization, _self_]

_target_: strategies.Summarization
user_share: 0.25
