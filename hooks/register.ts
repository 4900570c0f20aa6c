// Passes the slash commands and the evidence line between Claude Code and the Python program.
import type { EngineInterface, Register } from 'claude-code'
import { COMMANDS } from './commands.ts'

const IDLE_REFRESH_MS = 15_000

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
    isShown = e.isInteractive
    // A name that is taken stays its owner's; ours is still there as /realitycheck:NAME.
    for (const command of COMMANDS) await $.command.register({ ...command, immediate: true }).catch(() => {})
    if (isShown) $.clock.every(IDLE_REFRESH_MS, () => isIdle && showLine($))
    return next(e)
  })

  on('command.run', { command: /^(realitycheck:)?(evidence|assume|realitycheck)$/ }, async ($, e) => {
    const text = await launch($, 'slash', JSON.stringify(e))
    void showLine($)
    return { text, isTextDisplayOnly: true }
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
