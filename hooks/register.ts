// Passes the slash commands and the evidence line between Claude Code and the Python program.
import type { EngineInterface, Register } from 'claude-code'
import { COMMANDS, NAMES } from './commands.ts'

const IDLE_REFRESH_MS = 30_000

async function launch($: EngineInterface, verb: string, stdin = '') {
  const launcher =
    (await $.env.get('OS')) === 'Windows_NT'
      ? ['cmd.exe', '/d', '/c', 'call', `${$.plugin.root}\\hooks\\realitycheck.cmd`]
      : ['/bin/sh', `${$.plugin.root}/hooks/realitycheck`]
  // CLAUDECODE marks the agent's shell, where the user's controls are refused.
  const env = { ...(await $.process.hookEnv()), CLAUDECODE: '' }
  const done = await $.process.run([...launcher, verb, '--session', await $.session.id()], { env, stdin })
  return (done.stdout || done.stderr).trimEnd()
}

const hidden = new Set<string>()
let isShown = false
let isIdle = true
let latest = 0

async function showLine($: EngineInterface) {
  if (!isShown) return
  const mine = ++latest
  const line = await launch($, 'statusline').catch(() => '')
  if (mine === latest) $.ui.status(line || undefined)
}

export const register: Register = on => {
  on('session.start', async ($, e, next) => {
    await $.process.hookEnv() // a client without it fails here, and the prompt hook answers instead
    isShown = e.isInteractive
    for (const command of COMMANDS) {
      // Refused where init has added a command file of that name.
      const added = await $.command.register({ ...command, immediate: true }).catch(() => undefined)
      if (added) hidden.add(`realitycheck:${command.name}`)
    }
    if (isShown) $.clock.every(IDLE_REFRESH_MS, () => isIdle && showLine($))
    return next(e)
  })

  // The command files serve clients without modules. Here they would only list each command twice.
  on('command.describe', (_, e, next) => next(hidden.has(e.command) ? { ...e, isHidden: true } : e))

  on('command.run', { command: NAMES }, async ($, e) => {
    const text = await launch($, 'slash', JSON.stringify(e))
    void showLine($)
    if (isShown && !isIdle) {
      // A command's own answer is held back until the turn ends. The log shows at once, a line at a time.
      for (const line of text.trim().split('\n')) $.ui.log(line)
      return {}
    }
    // The terminal draws an answer as Markdown, which would turn __init__.py into a bold "init".
    const escaped = text.replace(/[\\`*_~[\]<>#|]/g, '\\$&').replace(/&(?=(amp|lt|gt|quot);)/g, '&amp;')
    return { text: isShown ? escaped : text, isTextDisplayOnly: true }
  })

  on('turn.start', (_, e, next) => {
    isIdle = false
    return next(e)
  })
  on('turn.complete', ($, e, next) => {
    isIdle ||= e.agentId === undefined
    void showLine($)
    return next(e)
  })
  on('classic.PostToolBatch', ($, e, next) => {
    void showLine($)
    return next(e)
  })
  on('classic.SessionStart', ($, e, next) => next(e).finally(() => void showLine($)))
}
