limit: null  # conversations, a seeded sample; null for all
max_probes: null  # per conversation, a seeded sample; null for all
kinds: null  # a list of the kinds of question to ask; null for all
scorer: match
answer_tokens: 48
instruction: "Answer from what I told you earlier in this conversation, in a few words: {question}"
