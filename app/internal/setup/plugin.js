// Written by "carryover setup opencode". The same command with --remove deletes it.
import { spawn } from "node:child_process"
import { randomUUID } from "node:crypto"
import { appendFile, open, unlink } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"

const command = "@COMMAND@"
const log = "@LOG@"

const failed = (error) => appendFile(log, `${new Date().toISOString()} carryover plugin: ${error}\n`).catch(() => {})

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

const steer = (id) => run(JSON.stringify({ hook_event_name: "PreCompact", session_id: id })).catch(failed)

async function remind(info, messages, format) {
  const event = { hook_event_name: "SessionStart", source: "compact", session_id: info.id, format }
  const output = await run(JSON.stringify(event) + JSON.stringify({ info, messages }, null, 2)) // the lines of an export
  return output && JSON.parse(output).hookSpecificOutput.additionalContext
}

// Version 1 calls this.
async function server({ client }) {
  const isSummary = ({ info }) => info.summary === true && info.finish && !info.error
  async function remindAt(id, summary) {
    const [info, all] = await Promise.all([client.session.get({ path: { id } }), client.session.messages({ path: { id } })])
    const messages = all.data.slice(0, all.data.findIndex((m) => m.info.id === summary) + 1)
    if (info.data.parentID || messages.length <= 2) return // a subagent, or a state that opens its session
    return remind(info.data, messages)
  }
  const reminders = new Map() // by summary, so that each request starts with the same text

  return {
    "experimental.session.compacting": async ({ sessionID }, output) => {
      const steering = await steer(sessionID)
      if (steering) output.context.push(steering)
    },
    // What this adds is sent and never stored.
    "experimental.chat.messages.transform": async (_, { messages }) => {
      const at = messages.findIndex(isSummary)
      if (at < 1) return
      const { id, sessionID } = messages[at].info
      if (!reminders.has(id)) reminders.set(id, remindAt(sessionID, id).catch(failed))
      const text = await reminders.get(id)
      const info = { ...messages[at - 1].info, id: `${id}_carryover` } // the compaction's own user message
      const part = { id: `prt_${info.id}`, sessionID, messageID: info.id, type: "text", synthetic: true, text }
      if (text) messages.splice(at + 1, 0, { info, parts: [part] })
    },
  }
}

// Version 2 shows a plugin nothing from before the last compaction, so this asks the program itself. That cuts a pipe short.
async function exported(id) {
  const path = join(tmpdir(), `carryover-${randomUUID()}`)
  const file = await open(path, "wx+", 0o600)
  try {
    await unlink(path) // so that no transcript is ever left behind
    await new Promise((resolve, reject) => {
      spawn(process.execPath, ["session", "export", "--standalone", id], { stdio: ["ignore", file.fd, "ignore"], timeout: 30000 })
        .on("error", reject)
        .on("exit", (code, signal) => (code === 0 ? resolve() : reject(new Error(`opencode session export ended with ${signal ?? code}`))))
    })
    const { size } = await file.stat()
    return JSON.parse((await file.read(Buffer.alloc(size), 0, size, 0)).buffer)
  } finally {
    await file.close()
  }
}

// Version 2 calls this.
async function setup({ session }) {
  const isCompaction = (m) => m.type === "compaction" && m.status === "completed"
  const isCheckpoint = (part) => part.type === "compaction" || part.text?.startsWith("<conversation-checkpoint>") // the provider's, or its own
  const asUser = (text) => ({ role: "user", content: [{ type: "text", text }] })
  async function remindAtLast(id) {
    const { info, messages } = await exported(id)
    const at = messages.findLastIndex(isCompaction)
    if (info.parentID || at < 1) return // a subagent, or a state that opens its session
    return remind(info, messages.slice(0, at + 1), "opencode-2")
  }
  const reminders = new Map() // by session, with the checkpoint that each is for

  // What this adds is sent and never stored.
  async function addReminder({ sessionID, messages }) {
    const at = messages.findIndex((m) => m.content.some(isCheckpoint))
    if (at < 0) return
    const checkpoint = messages[at].id ?? JSON.stringify(messages[at].content)
    if (reminders.get(sessionID)?.checkpoint !== checkpoint) {
      reminders.set(sessionID, { checkpoint, text: remindAtLast(sessionID).catch(failed) })
    }
    const text = await reminders.get(sessionID).text
    if (text) messages.splice(at + 1, 0, asUser(text))
  }
  await session.hook("context", addReminder)
  await session.hook("compaction", async (request) => {
    await addReminder(request) // so that it starts as the others did, and is read from the cache
    const steering = await steer(request.sessionID)
    if (steering) request.messages.push(asUser(steering))
  })
}

export default { id: "carryover", server, setup }
