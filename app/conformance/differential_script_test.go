//go:build conformance && linux

package conformance_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"carryover/core"
	"carryover/core/vocabulary"
)

// script plays both the user and the model of one seeded session.
type script struct {
	*machine
	settings
	*writer
	counter   *core.Counter
	model     *model
	exchanges []exchange
	outputs   []output

	next      prompt // drawn ahead, so that a last reply can aim at the trigger with it
	steps     int    // replies with calls that the turn has left
	manual    bool   // the user has asked for a compaction
	unlisted  int    // tokens that the usage has gained by aiming, until the next compaction
	usage     int
	restarted bool
	replies   int // since the last compaction
}

// exchange is one request, and how it was answered.
type exchange struct {
	number  int
	request string
	summary string // the reply, if the request was for a summary
	manual  bool
	refused bool
}

type prompt struct {
	name, text string
	images     []string
}

// tool is one way to get a result. Its text is in the file that use is given.
type tool struct {
	use    func(path string) call
	limits []int
	// as is its name in another agent's transcript, where its result would be that text, uncut. It may be empty.
	as      string
	failed  bool
	image   bool
	wrapped bool // it would leave out a long line
	// bare, if set, takes off what the tool adds to each line.
	bare func(result string) string
}

// output is a result before the agent has shortened it.
type output struct {
	tool
	id, text string
}

// step is a reply with all that comes before the next request.
type step struct {
	reply
	request string
	outputs []output
	prompt  *prompt // if the turn ends
}

// fixedTokens stands for the system prompt and the tools.
const fixedTokens = 4000

func newScript(m *machine, random *rand.Rand) *script {
	s := &script{machine: m, writer: &writer{Rand: random, texts: map[string]string{}}}
	select {
	case s.counter = <-counters:
	default:
		counter, err := vocabulary.Counter(core.O200kBase)
		m.must(err)
		s.counter = counter
	}
	m.Cleanup(func() { counters <- s.counter })
	m.write(filepath.Join(m.project, "show"), `cat "$1"; exit "$2"`+"\n")
	return s
}

// play goes on until the agent has compacted a few times, and has sent a request since.
func (s *script) play(subject subject) {
	const mostTurns = 40
	s.model = (&model{script: s.answer, store: s.read}).start(s.T)
	s.settings = subject.configure(s, s.model.URL)
	c, wanted := s.talk(s.machine), 1+s.IntN(4)
	s.next = s.drawPrompt()
	for turn := 0; turn < mostTurns && (turn < 2 || s.compactions() < wanted); turn++ {
		var p prompt
		var restart bool
		compactions := 0
		s.locked(func() {
			// Over its trigger, a strategy shows the automatic compaction.
			for turn > 0 && s.usage < s.threshold/2 && compactions < 2 && s.chance(0.15+0.1*float64(compactions)) {
				compactions++
			}
			restart, s.manual = turn > 0 && s.chance(0.05), true
		})
		for range compactions {
			c.compact()
		}
		if restart {
			c.restart()
			s.restarted = true
		}
		s.locked(func() { p, s.manual, s.steps = s.next, false, s.IntN(6) })
		c.say(p.text, p.images...)
	}
	c.restart() // which makes it finish its file
	s.must(s.model.refused())
}

func (s *script) locked(do func()) {
	s.model.mutex.Lock()
	defer s.model.mutex.Unlock()
	do()
}

func (s *script) compactions() (count int) {
	s.locked(func() {
		for _, e := range s.exchanges {
			if e.summary != "" {
				count++
			}
		}
	})
	return count
}

func (s *script) answer(request string, number int) reply {
	e := exchange{number: number, request: request, manual: s.manual}
	defer func() { s.exchanges = append(s.exchanges, e) }()
	size := fixedTokens + s.unlisted
	for _, p := range partsOf(request) {
		size += s.counter.Count(p.text) * (100 - s.discount) / 100
	}
	if s.isSummary == nil && asksForSummary(request) || s.isSummary != nil && s.isSummary(request) {
		s.unlisted, s.replies, s.usage = 0, 0, 0
		e.summary = s.text(mark(number)+" summary", s.between(200, 6000))
		if strings.Contains(request, "compaction_trigger") {
			return reply{tokens: size, encrypted: s.ciphertext(number)}
		}
		return reply{tokens: size, text: "<summary>\n## Objective\n" + e.summary + "</summary>"} // OpenCode 2 wants that heading
	}
	if e.refused = s.refusals > 0 && s.replies > 0 && s.chance(s.refusals); e.refused {
		return reply{tooLong: true}
	}

	s.usage = size
	step := s.drawStep(number)
	step.request, step.tokens, step.output = request, size, s.counter.Count(step.text+step.thinking)+500*len(step.calls)
	// Usage is ours to report, so it can bring the agent's count to the trigger, or to within a few tokens of it.
	aim := s.threshold - step.output - s.pending(step) + s.jitter()
	fits := aim > size && aim+step.output+s.room(step) < s.cut.Window
	if s.replies++; fits && s.replies >= s.firstAim && s.chance(0.05+0.02*float64(s.replies)) {
		step.tokens, s.unlisted = aim, s.unlisted+aim-size
	}
	s.usage = step.tokens
	return step.reply
}

// room is what a step may add to the next request, with a margin. The provider's own count decides whether
// that overflows the window, which no file tells, so the script stays clear of it.
func (s *script) room(next step) int {
	const image, margin = 2000, 2500
	tokens := margin
	for _, o := range next.outputs {
		tokens += 2*s.counter.Count(o.text) + image
	}
	if p := next.prompt; p != nil {
		tokens += 2*s.counter.Count(p.text) + image*len(p.images)
	}
	return tokens
}

func (s *script) drawStep(number int) step {
	var next step
	name := mark(number)
	if s.chance(0.4) && !s.unthinking {
		next.thinking, next.signature = s.text(name+" thinking", s.between(60, 1500)), s.ciphertext(number)
	}
	if s.steps == 0 || s.chance(0.5) {
		next.text = s.text(name+" text", s.size(nil))
	}
	if s.steps == 0 {
		s.next = s.drawPrompt()
		next.prompt = &s.next
		return next
	}
	s.steps--
	for i := range pickOne(s.writer, 1, 1, 1, 2, 3) {
		o := output{tool: pickOne(s.writer, s.tools...), id: callID(number, i)}
		path := filepath.Join(s.project, "outputs", o.id+".txt")
		if o.image {
			path = strings.TrimSuffix(path, "txt") + "png"
			s.write(path, string(s.image()))
		} else {
			o.text = s.fitting(o.id, o.limits, s.room(next))
			if o.wrapped {
				o.text = s.wrap(o.id)
			}
			s.write(path, o.text)
		}
		next.calls, next.outputs = append(next.calls, o.use(path)), append(next.outputs, o)
	}
	s.outputs = append(s.outputs, next.outputs...)
	return next
}

func (s *script) drawPrompt() prompt {
	p := prompt{name: fmt.Sprint("prompt ", len(s.texts))}
	p.text = strings.TrimSpace(s.fitting(p.name, s.promptLimits, s.room(step{})))
	for len(p.images) < 2 && s.chance(0.15) {
		p.images = append(p.images, base64.StdEncoding.EncodeToString(s.image()))
	}
	return p
}

// fitting draws a text near some limits, or a short one if that would fill the window.
func (s *script) fitting(name string, limits []int, taken int) string {
	if text := s.text(name, s.size(limits)); s.usage+taken+2*s.counter.Count(text) < s.cut.Window {
		return text
	}
	return s.text(name, s.between(80, 400))
}

// shellTools run a command that succeeds, and one that fails.
func shellTools(use func(command string) call, limits, failedLimits []int) []tool {
	show := func(status string) func(string) call {
		return func(path string) call { return use("sh show outputs/" + filepath.Base(path) + " " + status) }
	}
	return []tool{{use: show("0"), limits: limits, as: "Bash"}, {use: show("3"), limits: failedLimits, as: "Bash", failed: true}}
}

// pathInput is a call whose input has one path.
func pathInput(namespace, name, key string) func(string) call {
	return func(path string) call { return call{namespace, name, `{"` + key + `":` + asJSON(path) + `}`} }
}

// linesBefore is a file of JSON Lines up to the first that holds all the texts.
func linesBefore(file string, texts ...string) string {
	end := 0
	for line := range strings.Lines(file) {
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(line, text) }) {
			break
		}
		end += len(line)
	}
	return file[:end]
}
