//go:build !js

package state_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/app/internal/folder"
	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
	"carryover/core/view"
)

// talk is a session of a day in March, with a title and then a second prompt.
func talk(day, title, later string) string {
	first := strings.Replace(session(title, title), "{", `{"timestamp":"2026-03-`+day+`T12:00:00Z",`, 1)
	reply := `{"type":"assistant","uuid":"a","parentUuid":"u","message":{"id":"m","role":"assistant","content":"A reply."}}` + "\n"
	return first + reply + strings.Replace(session(title, later), `"uuid":"u","parentUuid":null`, `"uuid":"v","parentUuid":"a"`, 1)
}

// unread lists three sessions, the newest first: Apples, Beans, Corn. The oldest is the fullest.
func unread(p *page) *page {
	p.Folder.Choose(files(
		"p/c.jsonl", talk("01", "Corn", "Harvest the beans too. "+strings.Repeat("Mind the crows. ", 2000)),
		"p/b.jsonl", talk("02", "Beans", "Water them. "+strings.Repeat("Mind the slugs. ", 1000)),
		"p/a.jsonl", talk("03", "Apples", "Harvest before the beans"),
		"p/a/subagents/agent-a1.jsonl", subagentOf("Apples", "Pips "+strings.Repeat("and more ", 30)+"briefing"),
	))
	return p
}

func tally(p *page) folder.Tally { return folder.Count(p.Folder.Files) }

func TestReadingAFolderWhole(t *testing.T) {
	statetest.Check(t, unread, rules{{
		Name: "the list does not wait for it, and the newest session is first",
		Do:   func(p *page) { p.Digest() },
		Then: func(p *page) {
			statetest.Is(p.T, listed(p), "Apples, Beans, Corn")
			statetest.Is(p.T, p.List.Rows[0].Digest != nil, true)
			statetest.Is(p.T, tally(p).Waiting, 2)
			statetest.Is(p.T, p.Folder.Undigested(), 3)
		},
	}, {
		Name: "a session opens without waiting for it, and it goes on behind that",
		Do:   func(p *page) { p.List.Open(2) },
		Asks: "Open Screen",
		Then: func(p *page) {
			statetest.Is(p.T, p.Nav.InTranscript(), true)
			statetest.Is(p.T, tally(p).Read, 0)
			p.DigestAll()
			statetest.Is(p.T, tally(p).Read, 3)
			statetest.Is(p.T, p.Asked(), "")
		},
	}, {
		Name: "it goes on after a file that does not open",
		Do:   func(p *page) { p.Opener.Open(statetest.File("empty.json", "")) },
		Asks: "Open",
		Then: func(p *page) {
			p.DigestAll()
			statetest.Is(p.T, tally(p).Read, 3)
		},
	}, {
		Name: "its worker ends with the last file",
		Do: func(p *page) {
			statetest.Is(p.T, p.Digesting(), true)
			p.DigestAll()
		},
		Then: func(p *page) { statetest.Is(p.T, p.Digesting(), false) },
	}, {
		Name: "a file that kills its worker, or never ends, costs only itself",
		Do: func(p *page) {
			p.Stop(state.DigestWorker)
			p.Digest()
			p.Wait()
			p.DigestAll()
		},
		Then: func(p *page) {
			statetest.Is(p.T, tally(p), folder.Tally{Sessions: 3, Subagents: 1, Read: 1, Unsearched: 2})
			statetest.Is(p.T, p.List.Rows[2].Digest != nil, true)
			statetest.Is(p.T, p.Alert.Text, "")
		},
	}, {
		Name: "a file over the limit is refused unread, after the others",
		Do: func(p *page) {
			p.List.Rows[1].Size = view.MaxInput + 1
			p.Folder.Add(nil, nil)
			p.DigestAll()
		},
		Then: func(p *page) {
			statetest.Has(p.T, p.List.Rows[1].Problem, "over the limit")
			statetest.Is(p.T, tally(p).Read, 2)
		},
	}, {
		Name: "another folder ends it",
		Do: func(p *page) {
			p.Folder.Choose(files("q/d.jsonl", talk("04", "Dill", "Dry it"), "q/e.jsonl", talk("05", "Endive", "Wash it")))
		},
		Asks: "Identify",
		Then: func(p *page) {
			p.DigestAll()
			statetest.Is(p.T, tally(p), folder.Tally{Sessions: 2, Read: 2})
		},
	}, {
		Name: "no row moves as figures arrive, until the user asks",
		Do: func(p *page) {
			p.List.SetOrder(folder.ByFullness)
			p.List.MoveTo(1)
			p.DigestAll()
			p.List.ToggleSubagents(0)
			p.List.ToggleSubagents(0)
		},
		Then: func(p *page) {
			statetest.Is(p.T, listed(p), "Apples, Beans, Corn")
			statetest.Is(p.T, p.List.Unsorted, true)
			p.List.SortAgain()
			statetest.Is(p.T, listed(p), "Corn, Beans, Apples")
			statetest.Is(p.T, p.List.Unsorted, false)
			p.List.SetOrder(folder.ByFullness)
			statetest.Is(p.T, listed(p), "Apples, Beans, Corn")
		},
	}, {
		Name: "a new match joins the end",
		Do: func(p *page) {
			p.List.SetFind("beans")
			statetest.Is(p.T, listed(p), "Beans")
			p.DigestAll()
		},
		Then: func(p *page) {
			statetest.Is(p.T, listed(p), "Beans, Apples, Corn")
			statetest.Is(p.T, p.List.Unsorted, true)
		},
	}, {
		Name: "a row that was drawn gets its excerpt",
		Do: func(p *page) {
			p.List.SetFind("corn")
			statetest.Is(p.T, len(p.List.Excerpt(p.List.Rows[0].File)), 0)
			p.DigestAll()
		},
		Then: func(p *page) {
			statetest.Is(p.T, p.List.Excerpt(p.List.Rows[0].File)[0], folder.Span{Text: "Corn", Found: true})
		},
	}, {
		Name: "no person typed a reply, or a subagent's prompt",
		Do:   func(p *page) { p.DigestAll() },
		Then: func(p *page) {
			for find, want := range map[string]string{"HARVEST": "Apples, Corn", "reply": "", "briefing": ""} {
				p.List.SetFind(find)
				statetest.Is(p.T, listed(p), want)
			}
		},
	}, {
		Name: "the text that is kept has a bound, and the search says what it misses",
		Do: func(p *page) {
			defer func(most int) { *state.MostTyped = most }(*state.MostTyped)
			*state.MostTyped = 20_000
			p.DigestAll()
		},
		Then: func(p *page) {
			statetest.Is(p.T, tally(p), folder.Tally{Sessions: 3, Subagents: 1, Read: 3, Unsearched: 1})
		},
	}})
}

func TestALongMessageIsSearchedToItsEnd(t *testing.T) {
	p, long := statetest.New(t), strings.Repeat("梨子", 100_000)+"完"
	p.Folder.Choose(files("p/a.jsonl", talk("01", "Pears", long), "p/b.jsonl", talk("02", "Beans", "Water them")))
	p.Settle()
	p.DigestAll()
	p.List.SetFind(long)
	statetest.Is(t, listed(p), "Pears")
}

func TestAFolderIsNotReadUntilItsListIsSeen(t *testing.T) {
	p := statetest.New(t)
	p.Folder.Choose(files("p/a.jsonl", talk("01", "Apples", "Pick them")))
	p.Settle()
	statetest.Is(t, p.Digest(), false)
	p.Nav.ShowList()
	statetest.Is(t, p.Digest(), true)
}

func TestChoosingTheOpenSession(t *testing.T) {
	prepare := func(p *page) *page {
		unread(p).Settle()
		p.List.Open(1)
		p.Settle()
		p.Cut.Window = 50_000
		p.Screen.Refresh()
		p.Nav.ShowList()
		return p
	}
	asItWas := func(p *page) {
		statetest.Is(p.T, p.Nav.InTranscript(), true)
		statetest.Is(p.T, p.Transcript.Overview.Name, "b.jsonl")
		statetest.Is(p.T, p.Screen.Budget.Window, 50_000)
	}
	statetest.Check(t, prepare, rules{{
		Name: "its row goes back to it",
		Do:   func(p *page) { p.List.Open(1) },
		Then: asItWas,
	}, {
		Name: "so does its file",
		Do:   func(p *page) { p.Folder.Open(p.Transcript.File()) },
		Then: asItWas,
	}, {
		Name: "and one chosen just before does not take its place",
		Do: func(p *page) {
			p.List.Open(0)
			p.List.Open(1)
		},
		Asks: "Open Open Screen",
		Then: asItWas,
	}})
}

func TestARowHasTheFiguresOfItsOpenedSession(t *testing.T) {
	for name, folders := range map[string][]string{
		"own":  {"samples", "core/testdata/cases/stuck"},
		"real": {"../shared/compacted", "../shared/corpus", "../shared/recordings"},
	} {
		t.Run(name, func(t *testing.T) {
			p := statetest.New(t)
			p.Folder.Choose(files(filesUnder(t, folders)...))
			p.Settle()
			p.DigestAll()
			var stuck, compacted, forks int
			for _, file := range p.Folder.Files {
				if !file.IsSession() {
					continue
				}
				p.Folder.Open(file)
				p.Settle()
				if p.Transcript.File() != file || file.Digest == nil {
					t.Fatalf("%s: %s %s", file.Path, p.Alert.Text, file.Problem)
				}
				want := view.Digest{Fullness: p.Screen.Budget.Fullness(), Compactions: p.Transcript.Overview.Counts.Compactions}
				if p.Transcript.Stuck != nil {
					want.Stuck, stuck = p.Transcript.Stuck.Title, stuck+1
				}
				if compacted += min(1, want.Compactions); file.Origin != "" {
					forks++
				}
				if *file.Digest != want {
					t.Errorf("%s: its row has %+v, and opened it has %+v", file.Path, *file.Digest, want)
				}
			}
			t.Logf("%+v: %d stuck, %d compacted, %d forks", tally(p), stuck, compacted, forks)
			if compacted == 0 || stuck+forks == 0 {
				t.Error("the files are too plain to tell")
			}
		})
	}
}

// filesUnder gives paths and their texts in turn, for folders named from the repository's root.
func filesUnder(t *testing.T, folders []string) (pathsAndTexts []string) {
	for _, name := range folders {
		root := filepath.Join("../../..", name)
		if _, err := os.Stat(root); err != nil {
			t.Skip("this test needs the real transcripts in ../shared, beside the repository")
		}
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(path)
			pathsAndTexts = append(pathsAndTexts, filepath.ToSlash(path), string(data))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return pathsAndTexts
}
