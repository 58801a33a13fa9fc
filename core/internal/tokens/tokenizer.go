package tokens

// HasOlderClaudeTokenizer reports whether a model is a Claude from before 4.7.
func HasOlderClaudeTokenizer(name string) bool { return describeModel(name).ratio == 1.18 }
