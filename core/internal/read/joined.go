package read

import "carryover/core/view"

// withoutSecondCopy is for formats whose rows have no ids to tell a repeat by. It leaves out
// each run that repeats the file from its header, as when a session is pasted twice.
func (b *builder) withoutSecondCopy(records []record) []record {
	if len(records) == 0 || !isCodexHeader(records[0]) && !isBareCodexHeader(records[0].Result) && keyword(records[0].Get("type")) != "session" {
		return records
	}
	kept := make([]record, 0, len(records))
	for at := 0; at < len(records); {
		run := 0
		for run < len(kept) && at+run < len(records) && records[at+run].Raw == kept[run].Raw {
			run++
		}
		if run < 2 { // a header alone may come again
			kept, at = append(kept, records[at]), at+1
			continue
		}
		b.warn(records[at].line, "the file starts again here; %s that it already held counted once", view.Plural(run, "row"))
		at += run
	}
	return kept
}

func (b *builder) warnOfAnotherSession(line int) {
	b.warnOnce(line, "another session starts here, and was read as part of the first. Open one file at a time")
}
