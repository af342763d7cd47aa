_target_: strategies.adapters.langchain.LangChainSummary
threshold: 0.7  # of the budget
keep_share: 0.25  # of the room
summary_share: 0.25  # of the room
prompt: auto  # LangChain's own where it fits; or library, or the path of yours
