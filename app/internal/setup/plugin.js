// Written by "carryover setup opencode". The same command with --remove deletes it.
import { spawn } from "node:child_process"
import { appendFile } from "node:fs/promises"

const command = "@COMMAND@"
const log = "@LOG@"

const isSummary = ({ info }) => info.summary === true && info.finish && !info.error

function run(input) {
  return new Promise((resolve, reject) => {
    const child = spawn("/bin/sh", ["-c", command], { stdio: ["pipe", "pipe", "ignore"], timeout: 15000 })
    const output = []
    child.on("error", reject).on("exit", (_, signal) => signal && reject(new Error("the hook timed out")))
    child.on("close", () => resolve(Buffer.concat(output).toString()))
    child.stdout.on("data", (data) => output.push(data))
    child.stdin.on("error", () => {}).end(input) // a hook that stops reading logs why
  })
}

export const Carryover = async ({ client }) => {
  async function remind(id, summary) {
    const [info, all] = await Promise.all([client.session.get({ path: { id } }), client.session.messages({ path: { id } })])
    const messages = all.data.slice(0, all.data.findIndex((m) => m.info.id === summary) + 1)
    if (info.data.parentID || messages.length <= 2) return // a subagent, or a state that opens its session
    const event = { hook_event_name: "SessionStart", source: "compact", session_id: id }
    const output = await run(JSON.stringify(event) + JSON.stringify({ info: info.data, messages }, null, 2)) // the lines of an export
    return output && JSON.parse(output).hookSpecificOutput.additionalContext
  }
  const failed = (error) => appendFile(log, `${new Date().toISOString()} carryover plugin: ${error}\n`).catch(() => {})
  const reminders = new Map() // by summary, so that each request starts with the same text

  return {
    "experimental.session.compacting": async ({ sessionID }, output) => {
      const steering = await run(JSON.stringify({ hook_event_name: "PreCompact", session_id: sessionID })).catch(failed)
      if (steering) output.context.push(steering)
    },
    // What this adds is sent and never stored.
    "experimental.chat.messages.transform": async (_, { messages }) => {
      const at = messages.findIndex(isSummary)
      if (at < 1) return
      const { id, sessionID } = messages[at].info
      if (!reminders.has(id)) reminders.set(id, remind(sessionID, id).catch(failed))
      const text = await reminders.get(id)
      const info = { ...messages[at - 1].info, id: `${id}_carryover` } // the compaction's own user message
      const part = { id: `prt_${info.id}`, sessionID, messageID: info.id, type: "text", synthetic: true, text }
      if (text) messages.splice(at + 1, 0, { info, parts: [part] })
    },
  }
}
