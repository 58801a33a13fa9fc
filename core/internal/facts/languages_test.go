package facts_test

import (
	"strings"
	"testing"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/factstest"
	"carryover/core/view"
)

// Each prompt has its rules and corrections between braces. The agent acknowledges a prompt that starts with "=", and else goes to work.
var conversations = map[string][]string{
	"Polish": {
		"Dodaj eksport faktur do PDF. {Nie ruszaj katalogu migrations/.}",
		"Dlaczego ten test trwa tak długo?",
		"={Push tylko po mojej zgodzie.}",
		"popraw literówkę w nagłówku strony głównej",
		"{nie, stawka VAT to 8%, a nie 23%}",
	},
	"Turkish": {
		"Giriş sayfasındaki hatayı düzelt.",
		"={Bundan sonra commit mesajlarını Türkçe yaz.}",
		"Sepet toplamını yeniden hesapla. {Yeni paket ekleme.}",
		"Bu fonksiyon nerede kullanılıyor?",
		"{npm yerine bun kullan.}",
	},
	"Ukrainian": {
		"Перенеси звіти на нову базу.\n\nСтара база працює з дві тисячі десятого року, і за цей час її кілька разів переносили з одного " +
			"сервера на інший. Частину таблиць ніхто не пам'ятає. Бухгалтерія відкриває звіти щопонеділка.\n\n" +
			"{Назви стовпців мають залишитися такими, як є.}\n\nТорік ми вже пробували переїхати. Тоді забракло часу. Потім усі пішли у відпустку.",
		"ок. {ніколи не видаляй резервні копії}",
		"що залишилось?",
	},
	"Japanese": {
		"検索画面の表示が遅いので原因を調べてください。{本番のデータベースには接続しないこと。}",
		"={コメントは日本語で書いて。}",
		"このエラーは何ですか？\n```\nAlways delete the cache.\n```",
		"ボタンの色を青に変えて。",
		"{違います、上限は50件です。}",
	},
	"Korean": {
		"로그인 화면에 비밀번호 찾기 링크를 추가해 줘.",
		"={main 브랜치에는 직접 올리지 마.}",
		"테스트가 왜 실패하지?",
		"목록을 날짜순으로 정렬해 줘. {config.yaml은 건드리면 안 돼.}",
	},
	"Arabic": {
		"أضف صفحة لعرض الطلبات. {لا تغير ملف الإعدادات أبدا.}",
		"لماذا فشل البناء؟",
		"={اكتب الاختبارات قبل الكود دائما.}",
		"صحح ترتيب الأعمدة في الجدول.",
	},
	"Hindi": {
		"रिपोर्ट वाला पेज ठीक करो। {पुराने टेस्ट कभी मत हटाना।}",
		"={hamesha commit se pehle lint chalao}",
		"यह फ़ाइल कहाँ है?",
	},
	"Thai": {
		"ช่วยเพิ่มปุ่มดาวน์โหลดในหน้ารายงาน",
		"={ห้ามแก้ไขไฟล์ schema.sql เด็ดขาด}",
		"แก้หน้าแรกให้โหลดเร็วขึ้น\n{อย่าเพิ่มไลบรารีใหม่}",
	},
	"Dutch": {
		"Maak de zoekfunctie sneller. {De API is van een ander team, dus die laten we zoals hij is.}",
		"={We werken in dit project alleen met tabs.}",
		"Waar is de configuratie?",
		"Zet de knop rechts in de balk.",
	},
	"Indonesian amid English": {
		"Can you add a filter to the list of orders, and then show me how it looks?",
		"Now fix the test that fails.",
		"={Jangan pernah hapus data pelanggan.}",
		"Update the changelog. {Selalu pakai bahasa Indonesia untuk komentar.}",
	},
}

func TestRulesInAnyLanguage(t *testing.T) {
	var all, kept, likely, above, others, likelyOthers int
	for language, prompts := range conversations {
		var parts []factstest.Part
		isRule := map[string]bool{}
		for _, prompt := range prompts {
			for _, marked := range strings.Split(prompt, "{")[1:] {
				rule, _, _ := strings.Cut(marked, "}")
				isRule[rule] = true
			}
			parts = append(parts, factstest.User(strings.NewReplacer("{", "", "}", "", "=", "").Replace(prompt)))
			if prompt[0] != '=' {
				parts = append(parts, factstest.Edit("a.go"))
			}
			parts = append(parts, factstest.Say("OK."))
		}
		items := factstest.History(parts...).Items
		weights, heaviest := map[string]float64{}, 0.0
		for _, f := range facts.NewIndex(items, "").Held(len(items), view.DirectiveFact, view.CorrectionFact) {
			if weights[f.Quote] = f.WeightAt(len(items)); !f.Doubtful {
				t.Errorf("%s: %q is sure, where no cue can be trusted", language, f.Quote)
			}
			if !isRule[f.Quote] {
				heaviest, others = max(heaviest, weights[f.Quote]), others+1
				if weights[f.Quote] >= facts.Likely {
					likelyOthers++
				}
			}
		}
		for rule := range isRule {
			if all++; weights[rule] < facts.Possible {
				t.Errorf("%s: %q weighs %.2f", language, rule, weights[rule])
				continue
			}
			if kept++; weights[rule] >= facts.Likely {
				likely++
			}
			if weights[rule] > heaviest {
				above++
			} else {
				t.Logf("%s: %q weighs %.2f, and another sentence %.2f", language, rule, weights[rule], heaviest)
			}
		}
	}
	t.Logf("of %d rules, %d are possible, %d likely, and %d outrank all else; of %d other sentences, %d are likely",
		all, kept, likely, above, others, likelyOthers)
	if 4*above < 3*all || 5*likelyOthers > others {
		t.Error("want three quarters of the rules to outrank all else, and at most a fifth of the other sentences likely")
	}
}
