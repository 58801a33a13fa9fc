//go:build conformance && linux

package conformance_test

import (
	"fmt"
	"path/filepath"
	"strings"
)

const nextPrompt = "What comes next?"

// agents set a machine up with one agent, whose model is at the URL.
var agents = map[string]func(m *machine, url string){
	"claude-code": useClaudeCode, "codex": useCodex, "opencode": useOpencode, "opencode-2": useOpencode2,
}

// nameOf is what setup, continue and sessions call one of agents. They find out for themselves which version it is.
func nameOf(agent string) string { return strings.TrimSuffix(agent, "-2") }

func useClaudeCode(m *machine, url string) {
	m.environment = append(m.environment, "AGENT="+m.program("@anthropic-ai/claude-code-linux-*/claude"),
		"ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=dummy", "ANTHROPIC_MODEL=claude-sonnet-4-6", "CLAUDE_CODE_MAX_RETRIES=0",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1")
	m.shell = `claude() { "$AGENT" -p '` + nextPrompt + `' "$@" --add-dir "$HOME" --allowedTools Bash </dev/null; }`
}

// useCodex keeps the stock provider, which is what an export from another agent names.
func useCodex(m *machine, url string) {
	m.environment = append(m.environment, "AGENT="+m.program("@openai/codex-linux-*/vendor/*/bin/codex"), "CODEX_API_KEY=dummy")
	m.shell = `codex() { "$AGENT" exec "$@" --skip-git-repo-check '` + nextPrompt + `' </dev/null; }`
	m.write(filepath.Join(m.home, ".codex/config.toml"), fmt.Sprintf(`model = "gpt-5.5"
openai_base_url = "%s/v1"
approval_policy = "never"
sandbox_mode = "danger-full-access"
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
features.shell_snapshot = false
features.daemon_auto_start = false
features.enable_request_compression = false
features.unbounded_connection_retries = false

[model_providers.own]
name = "own"
base_url = "%[1]s/v1"
env_key = "CODEX_API_KEY"
`, url))
}

func useOpencode(m *machine, url string) { useOpencodeWith(m, url, "@ai-sdk/openai-compatible") }

// useOpencodeWith takes the client that decides which API it speaks.
func useOpencodeWith(m *machine, url, client string) {
	m.environment = append(m.environment, "AGENT="+m.program("opencode-linux-*/bin/opencode"))
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS"} {
		m.environment = append(m.environment, "OPENCODE_DISABLE_"+feature+"=1")
	}
	m.shell = `opencode() {
		if [ "$1" = import ]; then "$AGENT" "$@"; else echo '` + nextPrompt + `' | "$AGENT" run "$@" --model mock/model; fi
	}`
	configureOpencode(m, url, client)
	// These tell it that its plugin package is installed, which it would otherwise fetch.
	folder := filepath.Join(m.home, ".config/opencode")
	m.write(filepath.Join(folder, "node_modules/.keep"), "")
	m.write(filepath.Join(folder, "package-lock.json"), `{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}`)
}

func useOpencode2(m *machine, url string) { useOpencode2With(m, url, "@ai-sdk/openai-compatible") }

// useOpencode2With runs it with --standalone, without which it leaves a server running.
func useOpencode2With(m *machine, url, client string) {
	m.environment = append(m.environment, "AGENT="+m.program("@opencode/cli-linux-*/bin/opencode"),
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_PASSWORD=dummy")
	m.shell = `opencode() {
		if [ "$1" = session ]; then "$AGENT" "$@" --standalone
		else "$AGENT" run "$@" --standalone --model mock/model '` + nextPrompt + `' </dev/null; fi
	}`
	configureOpencode(m, url, client)
}

// configureOpencode writes settings that both versions read.
func configureOpencode(m *machine, url, client string) {
	m.write(filepath.Join(m.home, ".config/opencode/opencode.json"), fmt.Sprintf(`{
		"model": "mock/model", "enabled_providers": ["mock"], "share": "disabled", "lsp": false, "formatter": false, "permission": "allow",
		"agent": {"title": {"disable": true}},
		"provider": {"mock": {
			"npm": %q,
			"options": {"baseURL": "%s/v1", "apiKey": "dummy"},
			"models": {"model": {
				"tool_call": true, "attachment": true,
				"modalities": {"input": ["text", "image"], "output": ["text"]},
				"limit": {"context": 200000, "output": 32000}
			}}
		}}
	}`, client, url))
}
