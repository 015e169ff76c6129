import { effect, signal } from "@preact/signals";
import { isAllKept } from "./store/shelf";

/** A newer version of the site, downloaded and waiting. */
export const update = signal<ServiceWorker | null>(null);
/** The copy of the site for use offline could not be made. */
export const isOnlineOnly = signal(false);

function reloadOnceKept() {
  if (isAllKept.value) location.reload();
}

export async function keepOffline() {
  if (!("serviceWorker" in navigator)) return;
  let wasControlled = navigator.serviceWorker.controller !== null;
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    if (wasControlled) effect(reloadOnceKept);
    wasControlled = true;
  });
  const registration = await navigator.serviceWorker.register("sw.js");
  const look = () => {
    update.value = navigator.serviceWorker.controller && registration.waiting;
    isOnlineOnly.value = !(registration.active ?? registration.waiting ?? registration.installing);
    registration.installing?.addEventListener("statechange", look, { once: true });
  };
  registration.addEventListener("updatefound", look);
  look();
}
