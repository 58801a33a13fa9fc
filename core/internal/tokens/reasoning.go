package tokens

import "carryover/core/transcript"

// sizeReasoning gives the true size of each thinking item. Files store a summary of
// it, or nothing, while the provider counts all of it.
func (s *Scale) sizeReasoning(f *fit) []float64 {
	t := s.transcript
	sizes := make([]float64, len(t.Items))
	visible := make([]float64, len(t.Requests)) // the rest of each reply
	blocks := make([]float64, len(t.Requests))
	for _, item := range t.Items {
		if item.Kind == transcript.Thinking {
			sizes[item.ID] = f.ratio * float64(s.counts[item.ID])
		}
		switch {
		case !item.FromModel() || item.Request == transcript.NoRequest:
		case item.Kind == transcript.Thinking:
			blocks[item.Request]++
		default:
			visible[item.Request] += f.ratio*float64(s.counts[item.ID]) + f.framing
		}
	}
	if !f.calibrated {
		return sizes
	}

	for _, item := range t.Items {
		if item.Kind != transcript.Thinking || item.Request == transcript.NoRequest {
			continue
		}
		usage, rest := t.Requests[item.Request].Usage, visible[item.Request]
		switch output := float64(usage.Output) / s.worth[item.Request]; {
		case usage.Reasoning > 0:
			sizes[item.ID] = float64(usage.Reasoning) / s.worth[item.Request] / blocks[item.Request]
		case output > 0.6*(rest+sizes[item.ID]) && output > placeholderOutput:
			sizes[item.ID] = max(0, output-rest) / blocks[item.Request]
		default:
			sizes[item.ID] = max(sizes[item.ID], f.ratio*sealedTokens(item.Sealed))
		}
	}
	return sizes
}

// placeholderOutput bounds the output figure from the start of a stream, which
// some versions of Claude Code store in place of the final one.
const placeholderOutput = 30

// sealedTokens estimates reasoning from its signature, which is its ciphertext in base64.
func sealedTokens(sealed int) float64 {
	const envelope, bytesPerToken = 180, 4.2
	return max(0, float64(sealed)*3/4-envelope) / bytesPerToken
}
