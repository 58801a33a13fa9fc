package provider

import "slices"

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
	LongInput     Cause = "arguments that are too long"
	InvalidInput  Cause = "arguments that are no JSON object"
	FailedMedia   Cause = "an attachment in a result that is marked as an error"
	HostedResult  Cause = "a server tool's result that cannot be processed"
	UnknownTool   Cause = "a reference to a tool that is gone"
	StoredID      Cause = "an item id that the provider does not accept"

	Blank     Cause = "an empty text block"
	Surrogate Cause = "half a surrogate pair"
	LongText  Cause = "a text that is too long"

	WrongType    Cause = "an image with the wrong media type"
	Unsupported  Cause = "an attachment of a type that is not accepted"
	DamagedImage Cause = "an image that cannot be read"
	WideImage    Cause = "an image that is too wide or tall"
	CrowdedImage Cause = "images too large for a request with many"
	HeavyImage   Cause = "an image of too many bytes"
	ManyImages   Cause = "too many images"
	NoImages     Cause = "an image for a model that takes none"
	LockedPDF    Cause = "a password-protected PDF"
	DamagedPDF   Cause = "a PDF that cannot be read"
	LargePDF     Cause = "a PDF that is too large"
	ManyPages    Cause = "too many PDF pages"

	ThinkingOrder    Cause = "a thinking block that is missing or out of place"
	ThinkingDisabled Cause = "a thinking block while thinking is off"
	ThinkingAltered  Cause = "a thinking block that was altered, or whose signature is invalid"
	Unsigned         Cause = "a thinking block without its signature"
	Encrypted        Cause = "encrypted content that cannot be verified"
	LoneReasoning    Cause = "reasoning without its reply"
	MissingReasoning Cause = "a call without its reasoning"
	ForeignReasoning Cause = "reasoning in a form that this provider does not take"

	// Unknown is an error of another wording, which a retry has not cured or will not.
	Unknown Cause = "an error that Carryover does not know"
)

// IsThinking reports whether the cause goes away with the thinking blocks.
func (c Cause) IsThinking() bool { return c.IsLike(ThinkingOrder) }

// IsLocal reports whether the cause lies in some blocks of the history, rather than in its size.
func (c Cause) IsLocal() bool { return c != "" && c != TooLong && c != TooLarge && c != Unknown }

// families group the causes that one error can stand for. Agents reword errors, and providers do not always tell them apart.
var families = [][]Cause{
	{MissingResult, MissingCall, LateResult, RepeatedID},
	{WrongType, Unsupported, DamagedImage, WideImage, CrowdedImage, HeavyImage, ManyImages},
	{LockedPDF, DamagedPDF, LargePDF, ManyPages},
	{ThinkingOrder, ThinkingDisabled, ThinkingAltered, Unsigned},
}

// IsLike reports whether two causes are the same, or of one family.
func (c Cause) IsLike(other Cause) bool {
	return c == other || slices.ContainsFunc(families, func(f []Cause) bool { return slices.Contains(f, c) && slices.Contains(f, other) })
}
