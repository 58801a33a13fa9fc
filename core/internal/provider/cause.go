package provider

// Cause is what a provider objects to, as a phrase.
type Cause string

// The causes that lie in the history, and so come back with every request.
const (
	TooLong  Cause = "a history that is too long"
	TooLarge Cause = "a request of too many bytes"

	MissingResult Cause = "a call without its result"
	MissingCall   Cause = "a result without its call"
	LateResult    Cause = "a result that does not follow its call"
	RepeatedID    Cause = "a call id that is used twice"
	InvalidID     Cause = "a call id of the wrong form"
	InvalidName   Cause = "a tool name of the wrong form"
	LongKey       Cause = "an argument name that is too long"

	Blank     Cause = "an empty block"
	Surrogate Cause = "half a surrogate pair"
	LongText  Cause = "a text that is too long"

	WrongType    Cause = "an image of another type than it declares"
	Unsupported  Cause = "an attachment of a type that is not accepted"
	DamagedImage Cause = "an image that cannot be read"
	WideImage    Cause = "an image of too many pixels"
	CrowdedImage Cause = "images too large for a request with many"
	HeavyImage   Cause = "an image of too many bytes"
	ManyImages   Cause = "too many images"
	LockedPDF    Cause = "a password-protected PDF"
	DamagedPDF   Cause = "a PDF that cannot be read"
	ManyPages    Cause = "too many PDF pages"

	ThinkingOrder    Cause = "a thinking block that is missing or out of place"
	ThinkingDisabled Cause = "a thinking block while thinking is off"
	ThinkingAltered  Cause = "a thinking block that was altered, or whose signature is invalid"
)

// IsThinking reports whether the cause goes away with the thinking blocks.
func (c Cause) IsThinking() bool {
	return c == ThinkingOrder || c == ThinkingDisabled || c == ThinkingAltered
}
