// The hooks that Zotero calls. All of the plugin's scripts share this one global scope.

const SCRIPTS = [
  "service",
  "entries",
  "sending",
  "importing",
  "feeds",
  "commands",
  "selection",
  "menus",
  "section",
];

let scriptsLoaded = false;
/** @type {Menus | undefined} */
let menus;
/** What undoes each step of the start-up. @type {(() => void)[]} */
let undoSteps = [];

/** @param {{id: string, rootURI: string}} plugin */
async function startup({ id, rootURI }) {
  // Enabling the plugin again reuses the scope, in which a class cannot be declared twice.
  if (!scriptsLoaded) {
    for (const name of SCRIPTS) Services.scriptloader.loadSubScript(`${rootURI}${name}.js`);
    scriptsLoaded = true;
  }
  const service = new Service();
  const notices = new Notices();
  const sender = new Sender(service, notices);
  const added = new Menus(new Commands(service, sender), service, notices);
  undoSteps = [() => service.close(), () => notices.close(), () => added.removeAll()];

  menus = added;
  for (const window of Zotero.getMainWindows()) added.addTo(window);
  undoSteps.push(sender.watch());
  new Section(service, sender).register(id, rootURI);
  // Zotero removes the pane by itself.
  await Zotero.PreferencePanes.register({ pluginID: id, src: `${rootURI}preferences.xhtml` });
}

function shutdown() {
  menus = undefined;
  for (const undo of undoSteps.splice(0)) undo();
}

/** @param {{window: MainWindow}} opened */
function onMainWindowLoad({ window }) {
  menus?.addTo(window);
}

/** @param {{window: MainWindow}} closed */
function onMainWindowUnload({ window }) {
  menus?.removeFrom(window);
}

// Zotero warns of a missing hook.
function install() {}
function uninstall() {}
