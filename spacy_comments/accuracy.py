"""The report's line on how far its labels can be trusted."""


def accuracy_statement(model: str) -> str:
    return "Links, stances and topics are made by models, and many are wrong."
