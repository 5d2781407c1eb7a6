// Starts `gridlang lsp` for .grid files, and again when the setting that names the command changes.

const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  const command = workspace.getConfiguration("gridlang").get("path", "gridlang");
  const server = { command, args: ["lsp"] };
  client = new LanguageClient("gridlang", "gridlang", server, { documentSelector: [{ language: "grid" }] });
  try {
    await client.start();
  } catch {
    window.showErrorMessage("The gridlang command could not be started. Install it, or set gridlang.path.");
  }
}

async function deactivate() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

/** @param {import("vscode").ExtensionContext} context */
async function activate(context) {
  context.subscriptions.push(
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("gridlang.path")) {
        await deactivate();
        await start();
      }
    }),
  );
  await start();
}

module.exports = { activate, deactivate };
