package core

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"carryover/core/internal/audit"
	"carryover/core/internal/compact"
	"carryover/core/internal/facts"
	"carryover/core/internal/read"
	"carryover/core/internal/replay"
	"carryover/core/internal/strategy"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Replay feeds the whole transcript to a strategy or a baseline, request by request.
// The strategy of the transcript's own agent runs with Overview.Nearest, unless the query names a preset.
func (s *Session) Replay(query view.ReplayQuery) (view.Replay, error) {
	defer s.counter.lock()()
	r, err := s.replay(query)
	if len(r.Quotes) == 0 || s.outgoing() == s {
		return r, err
	}
	masked, err := s.outgoing().replay(query)
	r.Quotes = masked.Quotes
	return r, err
}

// ReplayAll answers queries that share their limits and prices, for view.NewComparison. It leaves out Sizes.
// Progress may be nil.
func (s *Session) ReplayAll(queries []view.ReplayQuery, progress func(view.Progress)) (view.Basis, []view.Replay, error) {
	if len(queries) == 0 {
		return view.Basis{}, nil, errors.New("there is nothing to replay: name a strategy")
	}
	basis, err := s.ReplayBasis(queries[0].Cut, queries[0].Prices)
	replays := make([]view.Replay, len(queries))
	for i := 0; i < len(queries) && err == nil; i++ {
		if progress != nil {
			progress(view.Progress{Stage: "Replaying", Done: float64(i) / float64(len(queries))})
		}
		replays[i], err = s.Replay(queries[i])
		replays[i].Sizes = nil
	}
	nearest := strategy.Nearest(s.transcript)
	if !slices.ContainsFunc(replays, func(r view.Replay) bool { return r.ID == nearest.Strategy && r.Preset == nearest.Preset }) {
		basis.Notes = slices.DeleteFunc(basis.Notes, func(note string) bool { return note == nearest.About(s.transcript.Agent) })
	}
	return basis, replays, err
}

func (s *Session) replay(query view.ReplayQuery) (view.Replay, error) {
	cut, choice, err := swept(query)
	if err != nil {
		return view.Replay{}, err
	}
	plan, err := replay.NewPlan(strategy.Nearest(s.transcript).For(choice))
	if err != nil {
		return view.Replay{}, err
	}
	source, pricing, err := s.replayed(cut, query.Prices)
	if err != nil {
		return view.Replay{}, err
	}
	source.Audit = s.audit()
	run, err := replay.Run(source, plan)
	if err != nil {
		return view.Replay{}, err
	}
	r := run.Figures(source, pricing)
	r.ID, r.Name, r.Preset, r.Set, r.Sweep = plan.ID, s.label(plan.Name), plan.Preset, maps.Clone(query.Choice.Set), query.Sweep
	if key := query.Sweep.Key; key != "" {
		delete(r.Set, key)
		parameter, value := replay.Swept(plan, key, source.Cut.Window)
		r.SweptAt, r.Current, r.Sweep.Value = value, query.Sweep.Value == "", cmp.Or(query.Sweep.Value, parameter.Text(value))
	}
	r.AgentSetting = replay.AgentSetting(plan, query.Sweep.Key, source.Cut.Window)
	if query.Quote {
		r.Quotes = quotes(run)
	}
	return r, nil
}

// swept applies a query's swept value.
func swept(query view.ReplayQuery) (view.Cut, view.Choice, error) {
	cut, choice, sweep := query.Cut, query.Choice, query.Sweep
	switch {
	case sweep.Key == "" || sweep.Value == "":
	case sweep.Key == view.WindowKey:
		window, err := view.WindowParameter.Parse(sweep.Value)
		cut.Window = int(window)
		return cut, choice, err
	default:
		choice.Set = map[string]string{}
		maps.Copy(choice.Set, query.Choice.Set)
		choice.Set[sweep.Key] = sweep.Value
	}
	return cut, choice, nil
}

func (s *Session) replayed(cut view.Cut, prices map[string]string) (replay.Source, *replay.Pricing, error) {
	cut.At = 0
	input, err := s.inputAt(cut)
	if err != nil {
		return replay.Source{}, nil, err
	}
	pricing, err := replay.NewPricing(s.transcript, prices)
	return replay.Source{Input: input, Scale: s.scale}, pricing, err
}

// runAt compacts the recorded context at a cut or, if its cut is replayed, the plan's own.
func (s *Session) runAt(input compact.Input, plan compact.Plan) (*compact.Result, error) {
	if !input.Cut.Replayed || input.Cut.At == 0 {
		return compact.Run(input, plan)
	}
	return replay.Open(replay.Source{Input: input, Scale: s.scale}, plan, input.Cut.At-1)
}

// quotes gives the facts that are gone, the gravest first, and the names. Facts that only may be come last.
func quotes(run *replay.Result) []string {
	const length = 300
	var lost, unsure []audit.Gone
	for _, damage := range run.Damage {
		for _, g := range damage.Gone {
			if g.Verdict.Lost() {
				lost = append(lost, g)
			} else {
				unsure = append(unsure, g)
			}
		}
	}
	var quotes []string
	add := func(gone []audit.Gone) {
		slices.SortStableFunc(gone, func(a, b audit.Gone) int { return audit.Graver(a.Fact, b.Fact, facts.Open) })
		for _, g := range gone {
			quotes = append(quotes, fmt.Sprintf("%s, %s (%s): %s", g.Stated.Place(), g.Kind, g.Verdict, clip.Line(g.Text, length)))
		}
	}
	add(lost)
	for request, sent := range run.Requests {
		if len(sent.Lacked) > 0 {
			names := clip.Line(strings.Join(sent.Lacked, ", "), length)
			quotes = append(quotes, fmt.Sprintf("request %s, names gone: %s", view.Number(request+1), names))
		}
	}
	add(unsure)
	return quotes
}

// ReplayBasis gives the limits and the prices that a replay would use, and checks the cost model against the file.
func (s *Session) ReplayBasis(cut view.Cut, prices map[string]string) (view.Basis, error) {
	defer s.counter.lock()()
	t := s.transcript
	source, pricing, err := s.replayed(cut, prices)
	if err != nil {
		return view.Basis{}, err
	}
	recorded, err := replay.Run(source, replay.Recorded)
	if err != nil {
		return view.Basis{}, err
	}
	basis := view.Basis{
		File: s.label(s.name), Agent: s.label(cmp.Or(t.Agent, read.FormatName(t.Format)) + " " + t.Version),
		Requests: len(t.Requests), Window: source.Cut.Window, MaxOutput: source.Cut.MaxOutput,
		Unit: pricing.Unit, Prices: pricing.Prices, Check: pricing.Check(recorded), Notes: s.replayNotes(recorded),
	}
	if cut.Window == 0 && strings.HasPrefix(s.windowSource, view.Assumed) {
		basis.Notes = slices.Insert(basis.Notes, 0, s.label("The window of "+view.Number(s.window)+" is "+s.windowSource+"."))
	}
	for i, price := range basis.Prices {
		basis.Prices[i].Model = strings.Clone(s.label(price.Model)) // or it would keep the whole file in memory
	}
	return basis, nil
}

// replayNotes says what the file lacks that a replay's figures depend on.
func (s *Session) replayNotes(recorded *replay.Result) []string {
	t, notes := s.transcript, []string{}
	if len(t.Requests) == 0 {
		notes = append(notes, "This transcript holds no reply of a model, so there is no request to replay.")
	}
	if !s.scale.Calibration().Calibrated {
		notes = append(notes, "This file records no usage, so sizes are plain counts, and a provider may count far more.")
	}
	if len(t.Requests) > 1 && t.Requests[len(t.Requests)-1].Time.IsZero() {
		notes = append(notes, "This file records no times, so the cache is taken never to expire.")
	}
	stated, seen := 0, 0
	for i, sent := range recorded.Requests {
		stated, seen = stated+sent.Output, seen+s.scale.Reply(i)
	}
	if 2*stated < seen {
		const note = "This file records %s output tokens for replies of about %s, so every cost is too low by the same amount."
		notes = append(notes, fmt.Sprintf(note, view.Number(stated), view.Number(seen)))
	}
	if request, tokens := unrecordedFall(t); request > 0 {
		const note = "At request %s the recorded size falls by %s with no compaction on record. " +
			"A line that has not compacted by then falls with it."
		notes = append(notes, fmt.Sprintf(note, view.Number(request), view.Number(tokens)))
	}
	if nearest := strategy.Nearest(t); nearest.Preset != "" {
		notes = append(notes, nearest.About(t.Agent))
	}
	if unchecked := strategy.Unchecked(t); unchecked != "" {
		notes = append(notes, unchecked)
	}
	if t.Lacks != "" {
		notes = append(notes, strings.TrimSpace(t.Lacks))
	}
	return notes
}

// unrecordedFall finds the first large fall in recorded size that no compaction explains.
func unrecordedFall(t *transcript.Transcript) (request, tokens int) {
	for i := 1; i < len(t.Requests); i++ {
		before, r := t.Requests[i-1], t.Requests[i]
		fall := before.Usage.Prompt - r.Usage.Prompt
		if r.Usage.Prompt > 0 && r.Sent.Compactions == before.Sent.Compactions && fall > max(10_000, before.Usage.Prompt/5) {
			return i + 1, fall
		}
	}
	return 0, 0
}

// Report writes a comparison as Markdown. It holds transcript text only where the replays were asked
// to quote it, and credentials are masked unless they came from a session that is KeepingSecrets.
func Report(c view.Comparison) view.File {
	c.Skipped = slices.Clone(c.Skipped)
	for i, s := range c.Skipped { // no session has masked these
		c.Skipped[i] = view.Skipped{File: Mask(s.File), Why: Mask(s.Why)}
	}
	return view.File{Name: "carryover-report.md", Type: "text/markdown", Data: []byte(withMaskingNote(string(replay.Report(c))))}
}
