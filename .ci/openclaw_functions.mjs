// OpenClaw's own loaders, called on many layouts in one process. The driver provides `input` and `real`.
const load = await real("loadWorkspaceBootstrapFiles", "workspace-");
const bound = await real("buildBootstrapContextForFiles", "bootstrap-files-");
const prompt = await real("buildAgentSystemPrompt", "system-prompt-")
  .catch(() => real("buildConfiguredAgentSystemPrompt", "system-prompt-"));
const finish = await real("appendModelIdentitySystemPrompt", "system-prompt-");
const list = input.current && await real("buildSkillSnapshot", "workspace-skill-prompt-");
const fit = input.current && await real("compactSkillsPromptForContext", "skill-contract-");

const prompts = [];
for (const {folder, config, window, projects} of input.workspaces) {
  const files = (await load(folder)).filter((file) => file.name !== "BOOTSTRAP.md");
  const contextFiles = bound(files, {config, agentId: "main"});
  const options = {config, agentId: "main", workspaceOnly: false, bundledSkillsDir: folder + "/no"};
  const skills = list ? fit((await list(folder, options)).prompt.trim(), window) : "";
  const whole = prompt({
    workspaceDir: folder, contextFiles, activeProjectKeys: projects, runtimeInfo: {model: "m"},
  });
  prompts.push([finish({systemPrompt: whole, model: "m"}), skills]);
}

const settingsFor = await real("createConfigIO", "io");
const ids = await real("listAgentIds", "agent-scope");
const workspaceOf = await real("resolveAgentWorkspaceDir", "agent-scope");
const [each, total] = [
  await real("resolveBootstrapMaxChars", ["bootstrap-", "embedded-agent-helpers"]),
  await real("resolveBootstrapTotalMaxChars", ["bootstrap-", "embedded-agent-helpers"]),
];
const rosters = input.environments.map((env) => {
  process.env.HOME = env.HOME; // Earlier versions take `~` from here.
  const config = settingsFor({env, homedir: () => env.HOME, pluginValidation: "skip"}).loadConfig();
  return Object.fromEntries(ids(config).map(
    (id) => [id, [workspaceOf(config, id, env), each(config, id), total(config, id)]],
  ));
});
fs.writeFileSync(input.answers, JSON.stringify({prompts, rosters}));
