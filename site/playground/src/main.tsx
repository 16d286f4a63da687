import { effect } from "@preact/signals";
import { render } from "preact";
import "./components/theme.css";
import { App } from "./page/App";
import { keepChecking } from "./state/analysis";
import { engine } from "./state/engine";
import { followChanges } from "./state/navigation";
import { preferences } from "./state/preferences";
import { restored } from "./state/session";

// The service worker comes after the engine, so that it finds the wasm in the browser's cache. If the engine fails,
// the check says so; if the worker does, the page only lacks its offline copy.
engine()
  .then(() => (import.meta.env.PROD ? navigator.serviceWorker?.register("./service-worker.js") : undefined))
  .catch(() => {});

effect(() => {
  document.documentElement.dataset.theme = preferences.value.theme;
});
render(<App />, document.body);

await restored;
followChanges();
keepChecking();
