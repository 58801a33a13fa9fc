package replay

import (
	"fmt"
	"slices"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/core/view"
)

// File is a transcript that the sweep covers besides the open one.
type File struct {
	protocol.AddedFile
	Open    bool // the worker has read it
	content state.Blob
}

// AddFiles reads the files that the user picked, one after another.
func (s *Sweep) AddFiles(inputs []state.Input) {
	const mostFiles = 30
	if len(inputs) == 0 {
		return
	}
	input, rest, transcript := inputs[0], inputs[1:], s.app.Transcript
	if len(s.Files) == mostFiles {
		s.refuse(input.Name, fmt.Sprintf("the page sweeps at most %d more files; the command “carryover compare” takes any number", mostFiles))
		return
	}
	if input.Size > view.MaxInput {
		s.refuse(input.Name, view.ErrTooLarge.Error())
		s.AddFiles(rest)
		return
	}
	s.lastKey++
	file := &File{AddedFile: protocol.AddedFile{Key: s.lastKey, Name: input.Name}, content: input.Content}
	s.Files = append(s.Files, file)
	s.send(file, func() {
		if s.app.Transcript == transcript {
			s.AddFiles(rest)
		}
	})
}

// RemoveFile takes a file out of the sweep.
func (s *Sweep) RemoveFile(file *File) {
	s.Files = slices.DeleteFunc(s.Files, func(other *File) bool { return other == file })
	if file.Open {
		state.Ask(s.app, protocol.AskRemoveFile, file.Key, func(state.Reply[struct{}]) {})
	}
}

// send has the worker read a file. Next is not called after a cancel.
func (s *Sweep) send(file *File, next func()) {
	state.Ask(s.app, protocol.AskAddFile, file.AddedFile, func(reply state.Reply[struct{}]) {
		if reply.Stopped && file.Open {
			return
		}
		if file.Open = reply.Error == ""; !file.Open {
			s.refuse(file.Name, reply.Error)
			s.RemoveFile(file)
		}
		if !reply.Stopped {
			next()
		}
	}, file.content)
}

func (s *Sweep) resendFiles() {
	for _, file := range s.Files {
		if file.Open {
			s.send(file, func() {})
		}
	}
}

func (s *Sweep) refuse(name, cause string) {
	s.app.Alert.Text = "Could not add " + name + ". " + state.Sentence(cause)
}
