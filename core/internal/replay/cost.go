package replay

import (
	"cmp"
	"slices"
	"time"

	"carryover/core/transcript"
	"carryover/core/view"
)

// Pricing prices the replays of one transcript.
type Pricing struct {
	Prices   []view.Price // of each model, the most used first
	Unit     string       // dollars only if every model has a price in them
	requests []transcript.Request
	priceOf  []int // for each request
	sentAt   []time.Time
}

// NewPricing looks up the transcript's models. The user's prices apply to all of them.
func NewPricing(t *transcript.Transcript, set map[string]string) (*Pricing, error) {
	figures, err := view.ParsePrices(set)
	if err != nil {
		return nil, err
	}
	uses, models := map[string]int{}, []string{}
	for _, request := range t.Requests {
		model := cmp.Or(request.Model, t.Model)
		if uses[model]++; uses[model] == 1 {
			models = append(models, model)
		}
	}
	if len(models) == 0 {
		models = append(models, t.Model)
	}
	slices.SortStableFunc(models, func(a, b string) int { return uses[b] - uses[a] })

	pricing, b, places := &Pricing{Unit: view.Dollars, requests: t.Requests}, billingOf(t), map[string]int{}
	for i, model := range models {
		price := edited(listPrice(model, b), figures)
		if pricing.Prices, places[model] = append(pricing.Prices, price), i; price.Unit != view.Dollars {
			pricing.Unit = price.Unit
		}
	}
	for _, request := range t.Requests {
		pricing.priceOf = append(pricing.priceOf, places[cmp.Or(request.Model, t.Model)])
		pricing.sentAt = append(pricing.sentAt, sentAt(t, request))
	}
	return pricing, nil
}

// sentAt is when a request went out: with the item before it, since a reply is stamped once it is written.
func sentAt(t *transcript.Transcript, request transcript.Request) time.Time {
	if request.Sent.Items > 0 {
		if last := t.Items[request.Sent.Items-1]; !last.Time.IsZero() && !last.FromModel() {
			return last.Time
		}
	}
	return request.Time
}

// Bill is what some requests cost.
type Bill struct {
	dollars, inputUnits float64
	Cached              int // tokens of ordinary requests that were read from the cache
}

func (b *Bill) add(price view.Price, u transcript.Usage) {
	const million = 1e6
	plain := max(0, u.Prompt-u.CacheRead-u.CacheWrite)
	input := float64(plain)*price.Input + float64(u.CacheRead)*price.CacheRead + float64(u.CacheWrite)*price.CacheWrite
	output := float64(u.Output) * price.Output
	if s := price.Surcharge; s.Above > 0 && u.Prompt > s.Above {
		input, output = input*s.Input, output*s.Output
	}
	cost := input + output
	b.dollars, b.inputUnits = b.dollars+cost/million, b.inputUnits+cost/price.Input
}

// In is the bill in a unit.
func (b Bill) In(unit string) float64 {
	if unit == view.Dollars {
		return b.dollars
	}
	return b.inputUnits
}

func (p *Pricing) price(request int) view.Price {
	return p.Prices[p.priceOf[request]]
}

// warm reports whether what the last request left in the cache is still there.
func (p *Pricing) warm(request int) bool {
	if request == 0 {
		return false
	}
	last, now := p.sentAt[request-1], p.sentAt[request]
	idle := !last.IsZero() && now.Sub(last) > time.Duration(p.price(request).CacheMinutes*float64(time.Minute))
	return !idle && p.price(request).CacheMinutes > 0 && p.priceOf[request] == p.priceOf[request-1]
}

// missed reports whether the provider found little of a request in its cache, though
// the file shows no gap or compaction: a setting changed, or another server answered.
func (p *Pricing) missed(request int) bool {
	if !p.warm(request) {
		return false
	}
	last, now := p.requests[request-1], p.requests[request]
	return last.Sent.Compactions == now.Sent.Compactions && 2*now.Usage.CacheRead < min(last.Usage.Prompt, now.Usage.Prompt)
}

// withoutMisses splits a request by the cache: the unchanged prefix is read, and the rest written.
func (p *Pricing) withoutMisses(request int, sent Sent) transcript.Usage {
	read := 0
	if request == 0 { // other sessions have left the system prompt there
		read = min(sent.Prompt, p.requests[0].Usage.CacheRead)
	} else if p.warm(request) {
		read = sent.Unchanged
	}
	return transcript.Usage{Prompt: sent.Prompt, Output: sent.Output, CacheRead: read, CacheWrite: sent.Prompt - read}
}

// modelled also holds the recorded misses fixed, as it does the idle gaps: any strategy would have met them.
func (p *Pricing) modelled(request int, sent Sent) transcript.Usage {
	u := p.withoutMisses(request, sent)
	if p.missed(request) {
		u.CacheRead = min(u.CacheRead, p.requests[request].Usage.CacheRead)
		u.CacheWrite = u.Prompt - u.CacheRead
	}
	return u
}

// Bill prices a replay, with its summaries.
func (p *Pricing) Bill(r *Result) Bill {
	var bill Bill
	for i, sent := range r.Requests {
		u := p.modelled(i, sent)
		bill.add(p.price(i), u)
		bill.Cached += u.CacheRead
	}
	for _, event := range r.Events {
		if s := event.Summariser; s.Input > 0 {
			u := transcript.Usage{Prompt: s.Input, Output: s.Output}
			if p.warm(event.Request) {
				u.CacheRead = s.Cached
			}
			bill.add(p.price(event.Request), u)
		}
	}
	return bill
}

// Check prices the recorded baseline's requests by the model, and by
// the provider's own split. It is nil if no request has one.
func (p *Pricing) Check(recorded *Result) *view.CostCheck {
	var withoutMisses, modelled, reported Bill
	misses := 0
	for i, sent := range recorded.Requests {
		if u := p.requests[i].Usage; u.Prompt > 0 {
			u.Output = sent.Output
			modelled.add(p.price(i), p.modelled(i, sent))
			withoutMisses.add(p.price(i), p.withoutMisses(i, sent))
			if p.modelled(i, sent) != p.withoutMisses(i, sent) {
				misses++
			}
			reported.add(p.price(i), u)
		}
	}
	if reported.inputUnits == 0 {
		return nil
	}
	return &view.CostCheck{
		Modelled: modelled.In(p.Unit), Recorded: reported.In(p.Unit),
		Misses: misses, WithoutMisses: withoutMisses.In(p.Unit),
	}
}
