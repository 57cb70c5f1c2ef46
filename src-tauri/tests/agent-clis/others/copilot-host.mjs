// Stands in for VS Code, which needs an account: a chat in a terminal, over the real Copilot SDK.
import { createInterface } from "node:readline";
import { CopilotClient } from "@github/copilot-sdk";

/** @type {((line: string) => void) | undefined} */
let answer;

/**
 * @param {string} question
 * @returns {Promise<string>}
 */
function ask(question) {
  console.log(question);
  return new Promise((resolve) => (answer = resolve));
}

const session = await new CopilotClient({ useLoggedInUser: false }).createSession({
  clientName: "vscode-agent-host",
  enableFileHooks: true,
  streaming: true,
  model: "stand-in",
  provider: { baseUrl: process.env.COPILOT_PROVIDER_BASE_URL ?? "", apiKey: "made-up" },
  // VS Code too answers many requests by rules of its own.
  async onPermissionRequest(request) {
    const isAllowed = JSON.stringify(request).includes("allowed.txt");
    return isAllowed || (await ask("Allow it?")) === "y"
      ? { kind: "approve-once" }
      : { kind: "reject" };
  },
  async onUserInputRequest({ question }) {
    return { answer: await ask(question), wasFreeform: true };
  },
});
session.on("assistant.message", ({ data }) => console.log(data.content));

console.log("stand-in");
for await (const line of createInterface({ input: process.stdin })) {
  if (answer) answer(line);
  else if (line === "stop") await session.abort();
  else await session.send({ prompt: line });
  answer = undefined;
}
