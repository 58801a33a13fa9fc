package pasted

import (
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// speaker is what a role name stands for. A vague one is also an ordinary word. An unknown name has no role.
type speaker struct {
	role  transcript.Kind
	vague bool
}

// saidByUser is what chat sites put above a prompt for screen readers, where that is not a name and a verb.
const saidByUser = "vous avez dit,tu as dit,du hast gesagt,sie haben gesagt,du sagtest,sie sagten,dijiste,tú dijiste,has dicho," +
	"hai detto,jij zei,je zei,u zei,du sa,du sade,du sagde,sanoit,powiedziałeś,napisałeś,вы сказали,ви сказали,ваш запрос," +
	"あなたのプロンプト,나의 말,말씀하신 내용,आपने कहा,قلت,أنت قلت,لقد قلت,bạn đã nói,anda berkata"

var speakers = func() map[string]speaker {
	all := map[string]speaker{}
	for who, names := range map[speaker]string{
		{transcript.User, false}: "user,human,you,me,用户,用戶,使用者,我,你,您,ユーザー,あなた,사용자,benutzer,nutzer,utilisateur,usuario,usuário," +
			"utente,gebruiker,użytkownik,kullanıcı,пользователь,користувач,uživatel,användare,bruger,bruker,käyttäjä,pengguna," +
			"المستخدم,उपयोगकर्ता," + saidByUser,
		{transcript.User, true}: "q,h,question,prompt,query,customer,du,ich,vous,moi,tú,yo,você,eu,siz,вы,я,私,나,frage,pregunta,问",
		{transcript.Assistant, false}: "assistant,ai,ai assistant,bot,chatbot,chatgpt,gpt,claude,claude code,gemini,bard," +
			"copilot,github copilot,cursor,codex,cline,cascade,grok,deepseek,perplexity,llama,qwen,kimi,mistral," +
			"助手,助理,アシスタント,어시스턴트,assistent,asistente,assistente,asystent,asistan,ассистент,asistent,asisten,المساعد,सहायक",
		{transcript.Assistant, true}: "a,answer,response,reply,model,agent,llm,ia,ki,ии,antwort,réponse,respuesta,答",
		{transcript.System, false}:   "system,system prompt,developer",
	} {
		for name := range strings.SplitSeq(names, ",") {
			all[name] = who
		}
	}
	return all
}()

// The words beside a name in the text that chat sites give to screen readers. Any name can stand ahead of a form of "said".
var (
	saidVerbs = strings.Split(" said, a dit, hat gesagt, sagte, dijo, ha dicho, disse, ha detto, zei, sagde, sa, sanoi, powiedział,"+
		" сказал, сказав, đã nói, berkata, ने कहा,说,說,說了,の発言,의 말", ",")
	otherVerbs = strings.Split(" says, asked, wrote, responded, replied, message, a répondu, hat geantwortet, antwortete, respondió,"+
		" respondeu, ha risposto, ответил,の回答,の返答,의 응답", ",")
	speechPrefixes = []string{"o ", "قال ", "ответ "}
)

// speakerOf reads the name that text is. It fails only for what is too long to be one.
func speakerOf(text string) (who speaker, name string, ok bool) {
	const longestName = 64
	name = strings.TrimRightFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mn, unicode.Mc) && !strings.ContainsRune(".,?", r) || r == '\uFE0F'
	})
	if len(name) > longestName {
		return who, "", false
	}
	name = strings.ReplaceAll(name, "\u00a0", " ")
	key := strings.ToLower(name)
	if who, ok = speakers[key]; ok {
		return who, name, true
	}
	key, said := cutAnySuffix(key, saidVerbs)
	if !said {
		key, _ = cutAnySuffix(key, otherVerbs)
	}
	for _, prefix := range speechPrefixes {
		key = strings.TrimPrefix(key, prefix)
	}
	if who, ok = speakers[key]; ok {
		return speaker{who.role, who.vague && !said}, name, true
	}
	first, version, _ := strings.Cut(strings.ReplaceAll(key, "-", " "), " ")
	who, ok = speakers[strings.TrimRight(first, "0123456789.")]
	switch {
	case ok && who.role == transcript.Assistant && !who.vague && isModelVersion(version):
		return who, name, true
	case ok && strings.Trim(version, "#0123456789") == "": // "User 2", "Q3"
		return speaker{who.role, true}, name[:len(strings.TrimRight(name, " #0123456789"))], true
	case said: // a custom GPT's name
		return speaker{transcript.Assistant, true}, name, true
	}
	return speaker{}, name, true
}

func cutAnySuffix(text string, suffixes []string) (rest string, found bool) {
	for _, suffix := range suffixes {
		if rest, found = strings.CutSuffix(text, suffix); found {
			return strings.TrimSpace(rest), true
		}
	}
	return text, false
}

var modelWords = []string{"opus", "sonnet", "haiku", "pro", "flash", "mini", "turbo", "thinking", "chat", "codex"}

func isModelVersion(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if !strings.ContainsAny(word, "0123456789") && !slices.Contains(modelWords, word) {
			return false
		}
	}
	return true
}

// fieldWords start the lines of headers, logs, reports and replies far more often than they name a person.
var fieldWords = strings.Fields(`
	from to cc bcc subject date time sent title name author url link source id type status version tags topic participants project
	created updated exported note notes tip warning warn error info debug trace fatal exception caution important todo summary
	description example input output result results expected actual before after problem solution cause fix reason pros cons step test
	case file path command code usage context task goal request server client host key value default option options returns args
	thought action observation tool explanation conclusion sources references yes no true false ok ps edit update requirements
	constraints rules`)

// isField reports a name that ends in such a word, as "Release date" does, or that holds a number of its own, as "Step 2" does.
func isField(name string) bool {
	words := strings.Fields(strings.ToLower(name))
	return len(words) > 4 || slices.Contains(fieldWords, words[0]) || slices.Contains(fieldWords, words[len(words)-1]) ||
		strings.HasSuffix(name, "Error") || strings.ContainsAny(name, "?/{}[<\"`;")
}

// isPersonal reports a name whose first and last words start with a capital, or whose script has none.
func isPersonal(name string) bool {
	words := strings.Fields(name)
	startsSmall := func(word string) bool { return strings.IndexFunc(word, unicode.IsLower) == 0 }
	return !startsSmall(words[0]) && !startsSmall(words[len(words)-1])
}

// namesAssistant finds a product's name among words of any language.
func namesAssistant(name string) bool {
	return prose.ContainsAny(strings.ToLower(name), "chatgpt", "claude", "gemini", "copilot")
}
