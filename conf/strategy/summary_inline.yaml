# Asks for the summary at the end of the cached context, early enough that the window still has room for it.
defaults: [summarization, _self_]

_target_: strategies.Summarization
inline: true
threshold: 0.7
