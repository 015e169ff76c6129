import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { state } from "./engine/python";
import { isOnlineOnly, keepOffline } from "./offline";
import { dropped, openFiles } from "./store/opening";
import { askToPersist } from "./store/persistence";
import { attempt } from "./ui/notices";

render(<App />, document.body);
attempt(askToPersist());

// The copy for offline use waits for Python, so that its files come from the browser's cache.
const stop = effect(() => {
  if (state.value !== "ready") return;
  keepOffline().catch(() => (isOnlineOnly.value = true));
  queueMicrotask(stop);
});

// These capture, so that the editor does not take a dropped file as text to insert.
for (const type of ["dragover", "dragleave", "drop"] as const) {
  const handle = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") attempt(dropped(event.dataTransfer).then(openFiles));
  };
  addEventListener(type, handle, { capture: true });
}
