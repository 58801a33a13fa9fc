package omo

const (
	InjectorHook  = injectorHook
	OverflowHook  = overflowHook
	RecoveryHook  = recoveryHook
	TruncatorHook = truncatorHook
	Suppressed    = suppressed
)
