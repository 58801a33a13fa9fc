package audit

import "strings"

// role is what a word does in a sentence, as far as matching goes.
type role uint16

const (
	common   role = 1 << iota // it carries no meaning of its own
	marker                    // it is frequent in English, and no word of another language
	negator                   // it negates the rest of its clause
	contrast                  // it negates the rest of its clause, and nothing before it
	resumes                   // it ends a negation
	limiting                  // it may say what a negation would, in other words
	obliging                  // it makes a rule
	failing                   // it tells of a failure
	name                      // an identifier, a file name or an acronym
	number
	negated // it follows a negator in its clause
)

// roles knows English alone. In any other language every word counts, and a negation is not seen.
var roles = func() map[hash]role {
	table := map[hash]role{}
	for r, words := range map[role]string{
		common: "a actually after again all also am an any anything as at be been before being both by d did do does doing done each either " +
			"else even ever get gets go going good got had he here i i'd i'll i'm i've if in into is it's its just let let's lets like " +
			"look make maybe me might more much my need needs now of off ok okay on one or other our out over own quite really right " +
			"s same see seems so some something still such sure t than that's then there's thing things think those to too up us used " +
			"user uses using very via want wants was way we we'd we'll we're we've well were where while who why will yeah yep yes yet you're",
		common | marker: "about and are because can could from has have how it please that the their them there these they this use " +
			"what when which with would you your for",
		common | marker | obliging: "always must should",
		common | marker | negator:  "never not don't dont doesn't didn't isn't aren't shouldn't mustn't can't cannot won't wasn't avoid",
		common | negator:           "no",
		common | marker | contrast: "instead rather without",
		common | resumes:           "but unless until except before because so if when forget hesitate",
		failing:                    "fail fails failed failing failure failures error errors broke broken breaks",
		limiting: "only none nothing neither nor unchanged untouched unmodified intact alone keep kept leave left stay remain preserve " +
			"forbid forbidden prohibit prohibited ban banned disallow disallowed refuse reject rejected decline declined against " +
			"avoided avoiding skip skipped exclude excluded omit ignore remove removed drop dropped stop disable disabled prevent " +
			"off_limits read_only frozen unnecessary zero",
	} {
		for word := range strings.FieldsSeq(words) {
			table[hashOf(word)] |= r
		}
	}
	return table
}()
