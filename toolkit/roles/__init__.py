"""The semantic role labeller: verbal predicates and the PropBank roles of their arguments."""
