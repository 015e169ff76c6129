// Starts `besmc lsp`. Everything beyond colours and snippets comes from that server.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const command = vscode.workspace.getConfiguration("besmc").get("path");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "besm" }));
  client = new LanguageClient("besmc", "BESM", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    const message = `Could not run ${command}. Install besmc, or give its full path in the settings.`;
    vscode.window.showErrorMessage(message, "Open settings").then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "besmc.path");
    });
  }
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

async function restart() {
  await deactivate();
  await start();
}

function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("besmc.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("besmc.path")) restart();
    }),
  );
  return start();
}

module.exports = { activate, deactivate };
