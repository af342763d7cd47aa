_target_: strategies.adapters.langchain.LangChainTrim
