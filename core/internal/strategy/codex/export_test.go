package codex

var (
	Estimate   = estimate
	RetryDrops = retryDrops
)
