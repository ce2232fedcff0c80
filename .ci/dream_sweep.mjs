// Loads OpenClaw's memory plugin, fires the event of its nightly job, and reports each write.
// This file stands in for the gateway and for the model. The sweep and its state are OpenClaw's.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const job = JSON.parse(process.argv[2]);
const dist = `${job.openclaw}/node_modules/openclaw/dist`;
const state = path.join(os.homedir(), ".openclaw");
const workspaceDir = path.join(state, "workspace");
const seen = { writes: [], locks: {}, log: [] };

async function exported(prefix, name) {
  for (const file of fs.readdirSync(dist).filter((each) => each.startsWith(prefix))) {
    const module = file.endsWith(".mjs") ? await import(path.join(dist, file)) : {};
    const found = Object.values(module).find((value) => value?.name === name);
    if (found) return found;
  }
  throw new Error(`OpenClaw has no ${name}`);
}

// A candidate that repeats an entry is merged with it. Any other question gets a diary line.
async function complete({ message }) {
  if (!message.startsWith('{"currentMemory"')) return { text: "I dreamt of gauges." };
  if (!job.consolidates) return { text: "No plan." };
  const { currentMemory, candidates } = JSON.parse(message);
  const operations = candidates.map(({ key, text }) => {
    const priorEntries = currentMemory.split("\n").filter((line) => line === `- ${text.replace(/^- /, "")}`);
    return { candidateKey: key, action: priorEntries.length ? "merged" : "added", priorEntries };
  });
  return { text: JSON.stringify({ operations }) };
}

// Every file is saved by a rename, so that is the moment at which to look.
const rename = fs.promises.rename;
fs.promises.rename = async (from, to) => {
  await rename(from, to);
  const name = path.relative(workspaceDir, to);
  if (name.startsWith("..")) return;
  seen.writes.push([name, fs.readFileSync(to, "utf8")]);
  for (const lock of name === "MEMORY.md" ? fs.readdirSync(`${state}/locks`) : []) {
    seen.locks[lock] = fs.readFileSync(`${state}/locks/${lock}`, "utf8");
  }
};

const deep = { minScore: 0, minRecallCount: 0, minUniqueQueries: 0 };
const dreaming = { phases: { deep }, storage: { mode: job.storage } };
const config = { plugins: { entries: { "memory-core": { config: { dreaming } } } } };
const keyedStore = await exported("plugin-state-store-", "createPluginStateKeyedStore");
const note = (line) => seen.log.push(line);
const hooks = [];
const host = {
  config,
  logger: { info: note, warn: note, error: note, debug: note },
  runtime: {
    state: { openKeyedStore: (options) => keyedStore("memory-core", options) },
    subagent: { complete },
  },
  on: (event, hook) => event === "before_agent_reply" && hooks.push(hook),
};
const plugin = (await import(`${dist}/extensions/memory-core/index.js`)).default;
plugin.register(new Proxy(host, { get: (own, name) => own[name] ?? (() => {}) }));

const cleanedBody = "__openclaw_memory_core_short_term_promotion_dream__";
await hooks[0]({ cleanedBody }, { trigger: "cron", agentId: "main", workspaceDir });
// The diary is written after the sweep has returned.
for (let count = -1; count !== seen.writes.length; ) {
  count = seen.writes.length;
  await new Promise((resolve) => setTimeout(resolve, 700));
}
process.stdout.write(JSON.stringify(seen), () => process.exit(0));
